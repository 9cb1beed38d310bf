package hosts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/filters"
)

func hermesTarget(env Env, where Placement) (install.Target, error) {
	home := env.HermesHome
	if where.Project != "" {
		return install.Target{}, errors.New("--project does not apply: Hermes has no project settings\nhint: hermes-git install hermes")
	}
	if where.Profile == "default" {
		home = filters.HermesRoot(home)
	} else if where.Profile != "" {
		home = filepath.Join(filters.HermesRoot(home), "profiles", where.Profile)
		if info, err := os.Stat(home); err != nil || !info.IsDir() || filepath.Base(home) != where.Profile {
			return install.Target{}, fmt.Errorf("there is no Hermes profile %q in %s\nhint: hermes profile list", where.Profile, filepath.Join(filters.HermesRoot(env.HermesHome), "profiles"))
		}
	}
	// At 30 s, later releases block the tool.
	wanted := entries(hermesEvents, hermesTools, 25)
	return install.Target{
		Host: "hermes", Layout: install.Hermes, Syntax: splice.YAML, Entries: wanted, Plugin: hermesPlugin(home, wanted),
		Folder: home, Settings: filepath.Join(home, "config.yaml"), SkillDir: filepath.Join(home, "skills"),
	}, nil
}

// HermesProfiles lists the profiles, and the one that Hermes starts with, if any.
func HermesProfiles(env Env) (all []string, active string) {
	root := filters.HermesRoot(env.HermesHome)
	entries, _ := os.ReadDir(filepath.Join(root, "profiles"))
	for _, entry := range entries {
		all = append(all, entry.Name())
	}
	name, _ := os.ReadFile(filepath.Join(root, "active_profile"))
	if active = strings.TrimSpace(string(name)); !slices.Contains(all, active) {
		active = ""
	}
	return all, active
}
