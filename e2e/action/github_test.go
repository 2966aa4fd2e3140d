package action_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/review/github/fakehub"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// githubCommand does what people do on GitHub:
//
//	github create REPOSITORY [private] acme/shop gets a first commit, and any other "shop" is its fork
//	github clone REPOSITORY DIR        clone, go there, run ctx init --share, and fetch
//	github open REPOSITORY BRANCH      open the next pull request, into main of acme/shop
//	github stack BRANCH...             open a pull request for each layer of a stack on main
//	github base N BRANCH               change the base
//	github sync N                      see the branch's new head
//	github merge N METHOD
//	github update N                    "Update with rebase"
//	github delete-fork N
//	github comments N                  print each comment, after a line "comment ID by AUTHOR"
//	github requests                    print the requests since the last time
//	github fail REQUEST STATUS         refuse the next request that contains REQUEST
func githubCommand(ts *testscript.TestScript, _ bool, args []string) {
	server := serverOf(ts)
	var err error
	switch args[0] {
	case "create":
		create(ts, args[1])
		if len(args) > 2 {
			server.MakePrivate(args[1])
		}
	case "clone":
		cloneAndShare(ts, ts.Getenv("GITHUB")+"/"+args[1], args[2])
	case "open":
		_, err = server.Sync(fakehub.Pull{BaseBranch: "main", HeadRepository: args[1], HeadBranch: args[2]})
	case "stack":
		for i, base := range append([]string{"main"}, args[1:len(args)-1]...) {
			_, err = server.Sync(fakehub.Pull{Trunk: "main", BaseBranch: base, HeadRepository: fakehub.Repository, HeadBranch: args[i+1]})
			ts.Check(err)
		}
	case "base":
		pull := server.Pull(number(ts, args[1]))
		pull.BaseBranch = args[2]
		_, err = server.Sync(pull)
	case "sync":
		_, err = server.Sync(server.Pull(number(ts, args[1])))
	case "merge":
		err = server.Merge(number(ts, args[1]), args[2])
	case "update":
		err = server.UpdateWithRebase(number(ts, args[1]))
	case "delete-fork":
		pull := server.Pull(number(ts, args[1]))
		pull.HeadRepository = ""
		server.SetPull(pull)
	case "comments":
		out := ts.Stdout()
		for _, comment := range server.Comments(number(ts, args[1])) {
			_, _ = fmt.Fprintf(out, "comment %d by %s\n%s", comment.ID, comment.Author, comment.Body)
		}
	case "requests":
		_, err = fmt.Fprintln(ts.Stdout(), strings.Join(server.TakeRequests(), "\n"))
	case "fail":
		server.Inject(fakehub.Fault{Request: args[1], Times: 1, Status: number(ts, args[2]), Header: map[string]string{"Retry-After": "0"}})
	default:
		ts.Fatalf("unknown command %q", args[0])
	}
	ts.Check(err)
}

func cloneAndShare(ts *testscript.TestScript, url, dir string) {
	ts.Check(ts.Exec("git", "clone", "--quiet", url+".git", workPath(ts, dir)))
	ts.Check(ts.Chdir(workPath(ts, dir)))
	ts.Check(errors.Join(ts.Exec("ctx", "init", "--share"), ts.Exec("git", "fetch", "--quiet")))
}

func create(ts *testscript.TestScript, repository string) {
	server := serverOf(ts)
	switch dir := server.Dir(repository); {
	case repository == fakehub.Repository:
		harness.Commands()["repo"](ts, false, []string{workPath(ts, "seed")})
		ts.Check(ts.Exec("git", "clone", "--quiet", "--bare", ".", dir))
	case strings.HasSuffix(repository, "/shop"):
		ts.Check(ts.Exec("git", "clone", "--quiet", "--bare", server.Dir(fakehub.Repository), dir))
	default:
		ts.Check(ts.Exec("git", "init", "--quiet", "--bare", dir))
	}
}
