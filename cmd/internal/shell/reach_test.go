package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

var project = map[string]string{
	".git/HEAD": "", "src/a.js": "", "docs/a.md": "",
	"package.json": "\ufeff" + `{"scripts": {
		"test": "vitest run", "lint": "eslint .", "types": "tsc --noEmit", "all": "npm run lint && npm test", "loop": "npm run loop",
		"format": "prettier --write .", "precheck": "graphql-codegen", "check": "tsc", "seed": "node seed.js", "both": "run-s types test"}}`,
	"web/package.json":       `{"scripts": {"test": "jest -u"}}`,
	"libs/cart/package.json": `{"scripts": {"e2e": "playwright test"}}`,
	"composer.json":          `{"scripts": {"unit": "phpunit", "qa": ["@unit", "phpcs src"], "tidy": "php-cs-fixer fix"}}`,
	"Makefile": "GO := go\r\n.PHONY: test\r\ntest: deps fmt-check\r\n\t$(GO) test ./...\r\ndeps:\n\t./fetch\nfmt-check:\n\tgofmt -l .\n" +
		"check: test \\\n  api.go\napi.go: api.yaml\n\t@$(GO) generate ./...\nlint:\n\t$(LINTER) run --fix\nverify:\n\t$(MAKE) fmt\nvet: vet\n",
	"justfile":     "test *args:\n    cargo test {{args}}\n\nci: fmt test\n",
	"Taskfile.yml": "tasks:\n  test:\n    cmds: [go test ./...]\n  check:\n    deps: [{task: generate}]\n  lint:\n    cmds:\n      - cmd: black .\n",
	"mise.toml":    "[tasks.test]\nrun = 'pytest'\n[tasks.lint]\ndepends = ['format']\n",
}

// describe gives the class, then each target after + or -, and then the traits.
func describe(r ledger.Reach, top string) string {
	words := []string{cmp.Or(string(r.Class), "anything")}
	for i, targets := range [][]ledger.Path{r.Writes, r.Removes} {
		for _, target := range targets {
			words = append(words, "+-"[i:i+1]+strings.TrimPrefix(strings.Replace(string(target), top, ".", 1), "./"))
		}
	}
	for i, has := range []bool{r.Commits, r.MovesGit, r.Wipes} {
		if has {
			words = append(words, []string{"commits", "git", "wipes"}[i])
		}
	}
	return strings.Join(append(words, r.Verbs...), " ")
}

func TestReach(t *testing.T) {
	top := t.TempDir()
	for name, content := range project {
		file := filepath.Join(top, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for want, lines := range map[string][]string{
		"reads": {
			"cat a | grep -c b", "cd docs && ls -la", "git -C x --no-pager log -3 2>&1 | head", "rg x 2>/dev/null", "sed -n '/new file/,+3p' a.go",
			"find . -name '*.go' -exec wc -l {} + | sort | uniq -c", "echo $(cat a)", "wc -l <a", "git branch -a", "for f in *; do cat $f; done",
			"git log $(git merge-base a b)..HEAD", "git push -u origin x", "gh pr checks --watch", "gh run watch 4", "curl -fsSL localhost/x",
			"sleep 30", "awk 'NR>1 {print $1 \" -> \" $2}' a", "kubectl -n x get pods -o json", "aws --profile x s3 ls", "docker compose -f a.yml logs",
			"diff <(sort a) <(sort b)", "export PATH=$HOME/bin:$PATH; which go", "mkdir -p src/new", "ls | xargs grep x", "cargo --version",
			"python3 -m json.tool a", "[[ -f a ]] && echo $((1+2))", "docker exec -it db psql -c 'select 1'", "make -n generate", "git clean -n",
			"sync", "timeout 5 sync", "npx wait-on tcp:80", `node -p "require('./package.json').version"`, "helm dependency list", "jar tf a.jar",
		},
		"checks": {
			"pytest -q -k update", "cd . && timeout 600 go test ./... 2>&1 | tail", "uv run --with x python3.12 -m pytest", "CI=1 npx -y jest@29 --ci",
			". .venv/bin/activate && mypy .", "./node_modules/.bin/tsc", "bundle exec rspec", "bin/rails test", "cargo +nightly fmt -- --check",
			"prettier --check .", "./gradlew clean :app:testDebug --tests Fix", "mvn -q -pl core verify", "go test -run=TestUpdate $(go list ./...)",
			"npm test", "yarn types", "pnpm run both", "yarn jest", "composer unit", "pnpm --filter cart e2e", "bash -lc 'dotnet test'",
			"INSTA_UPDATE=no cargo test", "PYTHONDONTWRITEBYTECODE=1 pytest", "docker compose exec -T web pytest", "find . $FLAGS -name a | rg $FLAGS",
			`eval "$(pyenv init -)" && pytest`, "node --no-warnings node_modules/jest/bin/jest.js", "php -d a=1 vendor/bin/phpstan", "docker compose up -d",
			"$PWD/.venv/bin/pytest", "python -m build", "python ./manage.py test", "npm install --dry-run", "go mod download", "php bin/console lint:twig", "npx nx run-many --target=test",
		},
		"lints": {
			"eslint src", "ruff check .", "golangci-lint run", "cargo clippy -- -D warnings", "npm run all", "composer qa", "make test", "make -j4 vet",
			"just test src/a.js", "task test", "mise run test", "./gradlew ktlintCheck", "npx @biomejs/biome check", "go run example.com/staticcheck@v1", "npm run test:missing",
			"make -j 8 test", "make -j $(nproc) test",
		},
		"anything": {
			"./gen", "./cat a", "bin/test", "scripts/pytest", "$CMD a", "cat 'unclosed", "python -c 'x'", "npm install", "yarn", "yarn add x", "go generate ./...",
			"prettier --write .", "black", "ruff format --config ruff.toml", "ruff format --line-length 100", "eslint --fix src", "gofmt -w ./...",
			"jest -u", "go test ./... -update", "UPDATE_SNAPSHOTS=1 npm test", "export TRYBUILD=overwrite; cargo test", "env BLESS=1 cargo test",
			"npm test -- -u", "yarn lint --fix", "npm run check", "npm run format", "npm run seed", "cd web && npm test", "npm test --prefix web", "pnpm -r test",
			"make", "make build", "make check", "make lint", "make verify", "make test UPDATE=1", "make test ARGS=-u", "make $TARGET", "make lint-fix",
			"just ci", "task check", "task lint", "mise run lint", "composer tidy", "./gradlew spotlessApply", "mvn versions:set", "tox -e fmt",
			"echo x >$OUT", "cd $X && touch a", "ls | xargs sed -i s/a/b/", "sed -n 'w out' a", `awk '{print > "out"}' a`, "git stash pop", "git pull",
			"cat <(./gen)", "cat <<E\n$(./gen)\nE", "docker compose run web black a.py", "gh pr checkout 4", "source setup.sh",
			"for f in a b; do touch src/$f; done", "find . -exec sed -i s/a/b/ {} +", "git reset HEAD~1", "go run ./cmd/vet", "patch -p1 <a",
			"$PWD/scripts/sync", "$PWD/bin/test", "npx @shop/sync", "go run example.com/sync@v1", "pixi run fmt", "pnpm --filter deep fmt", "yarn sync", "docker compose up",
			"npx sync", "uv run sync", "python -m sync", "bundle exec sync", "poetry run install", `node -p "require('./gen')"`, "python manage.py migrate",
			"npx nx g lib test", "terraform providers lock", "helm repo index .", "supabase migration new list",
		},
		"names +a": {
			"echo x >a", "cat b &>>a", "ls | tee -a a", "sed -Ei.bak -e s/x/y/ a", "sed -i '' s/x/y/ a", "perl -pi -e s/x/y/ a", "cp b a", "sort -o a b",
			"curl -sSo a localhost", "git log --output=a", "(cd src; true); touch a", "F=a; touch $F", "tar czf a src", "cd src && cd - && touch a",
			`cd src; cd "$(git rev-parse --show-toplevel)"; touch a`,
		},
		"names +src/a.js":             {"prettier --write src/a.js", "cd src && npx eslint --fix a.js", "cp /srv/a.js src", "black -q --config x.toml src/a.js"},
		"names +src":                  {"gofmt -w src", "go fmt ./src/...", "unzip -q x.zip -d src"},
		"names +/tmp":                 {"ls >/tmp/$NAME"},
		"names +a +b":                 {"touch {a,b}"},
		"names +docs/a -a":            {"mv a docs/"},
		"names -a -src/*.js":          {"rm -rf -- a src/*.js", "npx rimraf a 'src/*.js'"},
		"anything -**/*.pyc":          {"find . -name '*.pyc' -delete"},
		"anything -**/*.pyc wipes":    {"find . -name '*.pyc' -exec rm {} +"},
		"anything -docs":              {"rm -r docs && ./gen"},
		"checks +cover.out":           {"go test -coverprofile=cover.out", "pytest --junitxml cover.out", "pytest >cover.out"},
		"reads git":                   {"git add -A", "git switch -c topic", "git checkout -b topic", "git branch -D topic", "git reset -q HEAD a"},
		"names +a git":                {"git restore --source HEAD a", "git checkout -- a"},
		"lints commits git":           {"git add a && git commit --fixup HEAD -m \"$(cat <<'E'\nfix\nE\n)\""},
		"anything wipes":              {"git clean -fdx", "git reset --hard", "git worktree remove x", "git submodule update", "ls | xargs rm", "rm -r $X"},
		"anything git wipes":          {"git reset --hard HEAD"},
		"reads flush":                 {"/opt/hermes-git -C x --session s flush --all", "id=$(hermes-git flush)"},
		"reads task merge task ready": {"hermes-git task merge || sudo hermes-git --json task ready"},
		"names":                       {"npm run loop"},
	} {
		for _, line := range lines {
			if got := describe(Analyze(line, top, getenv).Reach, top); got != want {
				t.Errorf("%s\n got %s\nwant %s", line, got, want)
			}
		}
	}
}

func TestOnlyReads(t *testing.T) {
	for line, want := range map[string]bool{
		"git status": true, "hermes-git status": true, "git add a": false, "hermes-git allow a": false, "pytest": false, "ls >a": false,
	} {
		if got := Analyze(line, "/work/shop", getenv).OnlyReads(); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestEveryRowIsWellFormed(t *testing.T) {
	keys := []key{
		valueFlags, outputFlags, dirFlags, intoFlags, programFlags, fileFlags, workspaceFlags, wipeFlags, gitFlags, harmlessGoals, unlessPattern,
		skipCount, takeCount, scriptName, manifestName, shortFlags, bundledFlags, commits, movesGit, wipes, locks, container, appends, siblings,
		eachOperand, inWorkspaces, unlinks, setsModes, systemTool, runsPackages,
	}
	seen := map[string]bool{}
	for row := range strings.Lines(table) {
		if row[0] == '#' || row[0] == '\n' {
			continue
		}
		command, behaviour, _ := strings.Cut(row, " : ")
		if strings.TrimSpace(behaviour) == "" {
			t.Fatalf("no action: %s", row)
		}
		r := parseRule(row)
		if _, err := regexp.Compile(r.text(unlessPattern)); err != nil || !slices.Contains(actions, r.action) {
			t.Errorf("bad action or pattern: %s", row)
		}
		for clause := range r.clauses {
			if !slices.Contains(keys, clause) {
				t.Errorf("%s is no clause: %s", clause, row)
			}
		}
		spellings := strings.Split(strings.Fields(command)[0], ",")
		for _, choices := range r.subcommands {
			var longer []string
			for _, start := range spellings {
				for _, choice := range choices {
					longer = append(longer, start+" "+choice)
				}
			}
			spellings = longer
		}
		for _, spelling := range spellings {
			if seen[spelling] {
				t.Errorf("%s has two rows", spelling)
			}
			seen[spelling] = true
		}
	}
}
