package generated

import (
	"path"
	"slices"
	"strings"
)

// ecosystems pairs the files that people edit with those that a package
// manager keeps in step with them.
var ecosystems = []struct{ manifests, locks string }{
	{"go.mod go.work", "go.sum go.work.sum"},
	{"package.json pnpm-workspace.yaml", "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb"},
	{"deno.json deno.jsonc", "deno.lock"},
	{"Cargo.toml", "Cargo.lock"},
	{"pyproject.toml", "poetry.lock uv.lock pdm.lock pylock.toml"},
	{"Pipfile", "Pipfile.lock"},
	{"requirements.in", "requirements.txt"},
	{"Gemfile", "Gemfile.lock"},
	{"composer.json", "composer.lock"},
	{"pubspec.yaml", "pubspec.lock"},
	{"mix.exs", "mix.lock"},
	{"Package.swift", "Package.resolved"},
	{"Podfile", "Podfile.lock"},
	{"flake.nix", "flake.lock"},
	{"build.gradle build.gradle.kts", "gradle.lockfile"},
	{"*.csproj Directory.Packages.props", "packages.lock.json"},
	{"MODULE.bazel", "MODULE.bazel.lock"},
	{"Chart.yaml", "Chart.lock"},
	{"*.tf", ".terraform.lock.hcl"},
	{"buf.yaml", "buf.lock"},
	{"Makefile GNUmakefile justfile Taskfile.yml CMakeLists.txt BUILD.bazel pom.xml buf.gen.yaml sqlc.yaml sqlc.yml sqlc.json", ""},
}

// ManifestsOf returns the names, possibly with wildcards, of the manifests
// that a lock file follows. It returns nil for any other file.
func ManifestsOf(name string) []string {
	base := path.Base(name)
	for _, e := range ecosystems {
		if strings.Contains(e.locks, base) && slices.Contains(strings.Fields(e.locks), base) {
			return strings.Fields(e.manifests)
		}
	}
	return nil
}

// IsBuildFile reports whether a change to the file can change what generators
// write: it is a build manifest or a lock file.
func IsBuildFile(name string) bool {
	base := path.Base(name)
	return ManifestsOf(name) != nil || slices.ContainsFunc(ecosystems, func(e struct{ manifests, locks string }) bool {
		return strings.Contains(e.manifests, base) && slices.Contains(strings.Fields(e.manifests), base)
	})
}

// InOutputFolder reports whether a file lies in a folder that by convention a tool fills.
func InOutputFolder(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return slices.Contains([]string{"node_modules", "vendor", "dist", "generated", "__generated__"}, folder)
	})
}

// PackagesOf returns the folder in which a manifest's packages are installed, or "".
func PackagesOf(manifest string) string {
	switch dir, base := path.Split(manifest); base {
	case "package.json":
		return dir + "node_modules"
	case "pyproject.toml", "requirements.txt":
		return dir + ".venv"
	}
	return ""
}
