package agentsim

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Write writes a whole file, and returns the call's id.
func (s *Session) Write(path, content string) string {
	path = s.absolute(path)
	id := s.call("Write", object{"file_path": path, "content": content})
	details := object{"type": "create", "filePath": path, "content": content, "structuredPatch": []object{}, "originalFile": nil}
	if before, err := os.ReadFile(path); err == nil {
		details["type"], details["originalFile"], details["structuredPatch"] = "update", string(before), s.patch(string(before), content)
	}
	s.writeFile(path, content)
	s.result(id, "File written successfully at: "+path, details)
	return id
}

// Edit replaces the first occurrence of old in a file, and returns the call's
// id. If there is none, the call fails as the real tool's does.
func (s *Session) Edit(path, old, replacement string) string {
	path = s.absolute(path)
	id := s.call("Edit", object{"file_path": path, "old_string": old, "new_string": replacement, "replace_all": false})
	before, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(before), old) {
		s.failure(id, "<tool_use_error>String to replace not found in file.\nString: "+old+"</tool_use_error>")
		return id
	}
	after := strings.Replace(string(before), old, replacement, 1)
	s.writeFile(path, after)
	s.result(id, "The file "+path+" has been updated successfully.", object{
		"filePath": path, "oldString": old, "newString": replacement, "originalFile": string(before),
		"structuredPatch": s.patch(string(before), after), "userModified": false, "replaceAll": false,
	})
	return id
}

// Read reads a file, and returns the call's id.
func (s *Session) Read(path string) string {
	path = s.absolute(path)
	id := s.call("Read", object{"file_path": path})
	content, err := os.ReadFile(path)
	if err != nil {
		s.failure(id, "File does not exist.")
		return id
	}
	var numbered strings.Builder
	for i, line := range slices.Collect(strings.Lines(string(content))) {
		fmt.Fprintf(&numbered, "%d\t%s", i+1, line)
	}
	s.result(id, numbered.String(), object{"type": "text", "file": object{"filePath": path, "content": string(content)}})
	return id
}

// Command logs a shell command whose work run does. As with a real agent, the
// call is in the log, without its result, while it runs.
func (s *Session) Command(command string, run func() (output string, exitCode int)) string {
	id := s.call("Bash", object{"command": command})
	if output, code := run(); code != 0 {
		s.failure(id, fmt.Sprintf("Exit code %d\n%s", code, output))
	} else {
		s.result(id, output, object{"stdout": output, "stderr": "", "interrupted": false})
	}
	return id
}

// Shell runs a command with sh, in env and the agent's own variables.
func (s *Session) Shell(command string, env []string) (output string, exitCode int) {
	s.Command(command, func() (string, int) {
		cmd := exec.Command("sh", "-c", command)
		cmd.Dir, cmd.Env = s.Dir, slices.Concat(env, s.Env())
		out, err := cmd.CombinedOutput()
		output = string(out)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			exitCode = exit.ExitCode()
		} else {
			s.try(func() error { return err })
		}
		return output, exitCode
	})
	return output, exitCode
}

func (s *Session) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

func (s *Session) writeFile(path, content string) {
	s.try(func() error { return os.MkdirAll(filepath.Dir(path), 0o755) })
	s.try(func() error { return os.WriteFile(path, []byte(content), 0o644) })
}

func (s *Session) patch(before, after string) []object {
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	s.try(func() error { return err })
	marks := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}
	hunks := []object{}
	for _, hunk := range diff.Hunks {
		var lines []string
		count := map[udiff.OpKind]int{}
		for _, line := range hunk.Lines {
			lines = append(lines, marks[line.Kind]+strings.TrimSuffix(line.Content, "\n"))
			count[line.Kind]++
		}
		hunks = append(hunks, object{
			"oldStart": hunk.FromLine, "oldLines": count[udiff.Equal] + count[udiff.Delete],
			"newStart": hunk.ToLine, "newLines": count[udiff.Equal] + count[udiff.Insert], "lines": lines,
		})
	}
	return hunks
}
