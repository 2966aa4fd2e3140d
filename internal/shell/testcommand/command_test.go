package testcommand

import "testing"

func TestRoleOfTests(t *testing.T) {
	type traits struct{ present, successIsTheirs, failureIsTheirs bool }
	for want, commands := range map[traits][]string{
		{true, true, true}: {
			"go test ./...", "cd api && CGO_ENABLED=0 go test -run X . 2>&1", "python3 -m pytest -q", "uv run pytest", "npm test", "npm run test:unit",
			"pnpm --filter web test", "npx vitest run", "bunx jest", "cargo nextest run", "./gradlew :app:test", "make build test", "timeout 60 .venv/bin/pytest",
			"bash scripts/run_tests.sh", "python test_cart.py", "python manage.py test", "node --test", "bundle exec rspec", "(cd web; yarn test)", "time mvn -q test",
			"mvn clean verify", "./mvnw -pl api install", "./gradlew build", "gradlew.bat :app:testDebugUnitTest", "./gradlew check -x lint", "php artisan test",
			"php vendor/bin/phpunit", "bash -lc 'bun test'", "deno task test", "dotnet test -c Release", "make check", "mise run test:ci", "npm.cmd test",
			"docker compose -f ci.yml exec -T -e A=1 -w /app web pytest", "docker run --rm -v .:/src golang:1 go test ./...", "kubectl exec api -- npm test",
			"pnpm -r test", "npx ng test", "npx cypress run", "zig build test",
		},
		{true, true, false}: {"go test ./... && git commit -m done", "mise run lint && mise run test"},
		{true, false, false}: {
			"pytest | tail -20", "go test ./...; git status", "npm test || true", "pytest &", "pytest tests/a.py tests/b…", "pytest\ncat <<EOF\ncut sh",
		},
		{}: {
			"", "test -f go.mod", "echo go test", "git commit -m 'fix pytest'", "pip install pytest", "npm install test", "grep -r test .", "cat test_cart.py",
			"go build ./test", "go vet test", "pytest --version", "cat <<EOF\ngo test\nEOF", "ls tests", "$RUNNER", "python - <<EOF\nimport pytest\nEOF",
			"./gradlew build -x test", "mvn package -DskipTests", "mvn test-compile", "cargo test --no-run", "pytest --co", "npx playwright test --list",
			"jest --listTests", "go test -c ./cart", "go test -run '^$' -bench .", "npm run build:test", "gradle testClasses", "npx vitest list", "bash -n run_tests.sh", "npm install",
			"ctest -N", "tox -l", "cargo nextest list", "docker run python pip install pytest", "docker logs pytest", "docker exec pytest ls", "npx cypress open", "zig build",
		},
	} {
		for _, command := range commands {
			var got traits
			for _, r := range ofKind(runsIn(command, ""), true) {
				got = traits{true, r.successIsTheirs, r.failureIsTheirs}
			}
			if got != want {
				t.Errorf("%q: %+v, want %+v", command, got, want)
			}
		}
	}
}
