import js from "@eslint/js";
import globals from "globals";

// Paths start at the repository's root, where the lint script runs.
export default [
  { ignores: ["bin/", "dist/", "**/testdata/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["internal/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["editors/vscode/*.js"], languageOptions: { sourceType: "commonjs", globals: globals.node } },
];
