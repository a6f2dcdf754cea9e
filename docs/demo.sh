#!/bin/sh
# The main job, in a scratch repository with a scratch HOME.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# run shows a command and runs it with nothing of the caller's environment.
run() {
	printf '\n$ %s\n' "$1"
	quietly "$1"
}
quietly() { env -i HOME="$scratch" PATH="$PATH" TERM="${TERM:-dumb}" NO_COLOR="${NO_COLOR:-}" GIT_PAGER=cat sh -ec "$1"; }
refused() { if run "$1"; then exit 1; fi; }

cd "$scratch"
quietly '
	git config --global user.name You && git config --global user.email you@example.com
	git init -q --bare -b main origin.git && git init -q -b main shop && cd shop
	mkdir upload && echo "put once" >upload/put.txt && echo "The shop" >README
	printf "test:\n\t@grep -q retry upload/put.txt && echo ok\n" >Makefile
	git add . && git commit -qm Begin && git remote add origin ../origin.git && git push -qu origin main'
cd shop

run 'git flowt init'
run 'git add .flowt.toml && git commit -qm "Set up git-flowt"'
run 'git flowt start "Retry failed uploads" --boundary upload/ \
    --contract "Upload() keeps its signature" --plan "Wrap the PUT in a bounded backoff"'
run 'echo "put, and retry" >upload/put.txt; echo "while I was here" >>README'
refused 'git commit -qam "Retry uploads"'
run 'git restore README && git commit -qam "Retry uploads"'
run 'git flowt close'
run 'git push -qu origin HEAD'
run 'git log -1 --notes=flowt'
