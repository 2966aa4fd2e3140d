-- Neovim 0.11 or later. With no list of file types, ctx serves every file.
vim.lsp.config('ctx', {
  cmd = { 'ctx', 'lsp' },
  root_markers = { '.git' },
  workspace_required = true,
})
vim.lsp.enable('ctx')
