name: git-flowt digest
description: Holds a pull request to its tickets, and reports in the step summary, in annotations and in one comment.
inputs:
  fail-on:
    description: What fails the step, from findings, unresolved, checks and unverified, with commas between. Empty never fails.
    default: findings
  comment:
    description: Whether to keep the digest in a comment on the pull request.
    default: "true"
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/../../../go.mod
        cache: false
    - name: Build git-flowt
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: |
        go build -C "$GITHUB_ACTION_PATH/../../.." -buildvcs=false -trimpath -tags urfave_cli_no_docs \
          -ldflags '-s -w' -o "$RUNNER_TEMP/git-flowt" ./cmd/git-flowt
    - name: Digest
      shell: bash
      env:
        COMMENT: ${{ inputs.comment }}
        FAIL_ON: ${{ inputs.fail-on }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        GH_TOKEN: ${{ inputs.token }}
      run: |
        "$RUNNER_TEMP/git-flowt" digest --comment="$COMMENT" --fail-on="$FAIL_ON"
