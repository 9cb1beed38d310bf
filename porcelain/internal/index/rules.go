package index

import (
	"cmp"
	"os"

	"github.com/hermes-git/hermes-git/porcelain/internal/gitconfig"
)

// rules are what a status depends on outside the worktree and the index.
type rules struct {
	Comparison comparison `json:"settings"`
	Naming     naming     `json:"naming"`
	// IgnoreFiles are the files of ignore rules that apply to every folder.
	IgnoreFiles []string `json:"ignore_files"`
	// Unusual rules leave every status to git.
	Unusual bool `json:"unusual,omitempty"`
}

func pickRules(config *gitconfig.Listing) rules {
	get := func(key string) string { return config.Get(key, "") }
	on := func(key string) bool { return gitconfig.IsTrue(get(key)) }
	off := func(key string) bool { return !gitconfig.IsTrue(config.Get(key, "true")) }
	ignoreFiles := []string{
		config.DependOn(config.Top, config.CommonDir+"/info/exclude"),
		config.DependOn(config.Top, cmp.Or(get("core.excludesfile"), config.UserFile("ignore"))),
	}
	converts := on("core.autocrlf") || get("attr.tree") != "" || config.Getenv("GIT_ATTR_SOURCE") != ""
	for _, file := range []string{"/etc/gitattributes", config.CommonDir + "/info/attributes", cmp.Or(get("core.attributesfile"), config.UserFile("attributes"))} {
		_, err := os.Lstat(config.DependOn(config.Top, file))
		converts = converts || err == nil
	}
	comparesInOtherWays := on("core.sparsecheckout") || off("core.trustctime") || get("core.checkstat") != ""
	return rules{
		Comparison:  comparison{FileMode: !off("core.filemode"), Converts: converts},
		Naming:      naming{IgnoresCase: on("core.ignorecase"), Precomposes: on("core.precomposeunicode")},
		IgnoreFiles: ignoreFiles,
		Unusual:     config.Unusual || comparesInOtherWays,
	}
}
