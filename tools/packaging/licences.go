package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// writeLicences gathers the licence of everything that is built into a release.
func writeLicences(dir string) error {
	sources, err := thirdParties()
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		text, err := licencesIn(sources[name])
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(&out, "==== %s ====\n\n%s", name, text)
	}
	return write(filepath.Join(dir, "THIRD-PARTY-LICENSES"), []byte(out.String()))
}

// thirdParties returns the folder of each, by name.
func thirdParties() (map[string]string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	sources := map[string]string{"Go": strings.TrimSpace(string(root)), "gitleaks (rules)": "internal/redact/gitleaks"}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}",
			"./cmd/ctx", "./cmd/ctx-hook")
		list.Env, list.Stderr = append(list.Environ(), "GOOS="+system, "CGO_ENABLED=0"), os.Stderr
		modules, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("listing the modules for %s: %w", system, err)
		}
		for line := range strings.Lines(string(modules)) {
			if name, dir, found := strings.Cut(strings.TrimSpace(line), " "); found {
				sources[name] = dir
			}
		}
	}
	return sources, nil
}

func licencesIn(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, entry := range entries {
		name := strings.ToUpper(entry.Name())
		isLicence := slices.ContainsFunc([]string{"LICEN", "COPYING", "NOTICE"}, func(word string) bool { return strings.Contains(name, word) })
		if !isLicence || entry.IsDir() || strings.HasSuffix(name, ".GO") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		all.WriteString(strings.TrimRight(string(text), "\r\n") + "\n\n")
	}
	if all.Len() == 0 {
		return "", fmt.Errorf("%s has no licence", dir)
	}
	return all.String(), nil
}
