name: flowvet
description: Lint a FlowMCP catalog, annotate the pull request, and upload the findings to code scanning.

inputs:
  paths:
    description: The files and folders to check, one a line.
    default: .
  fail-on:
    description: "The lowest severity that fails the job: error, warning, info or never."
    default: error
  config:
    description: A config file to use instead of the nearest .flowvet.yml.
    default: ""
  baseline:
    description: A baseline to use instead of the config's.
    default: ""
  tracked:
    description: Whether to check just what git tracks. Set it to false for files that an earlier step generates.
    default: "true"
  diff:
    description: Whether to also report what a pull request changes for the catalog's callers, or a revision to compare with on any event.
    default: "false"
  require:
    description: "The lowest current grade that passes, from A to F, as in flowvet status --require. Empty requires none."
    default: ""
  require-targets:
    description: The selections and providers/ paths that need that grade, one a line. Empty means every selection, and every schema with a committed result.
    default: ""
  upload-sarif:
    description: "Whether to upload to code scanning, which needs the permission security-events: write, and in a private repository actions: read."
    default: "true"
  category:
    description: The code scanning category. Give each use in one job its own.
    default: flowvet

outputs:
  exit-code:
    description: The exit code of flowvet check.
    value: ${{ steps.check.outputs.exit-code }}
  diff-exit-code:
    description: The exit code of flowvet diff, or empty if it did not run.
    value: ${{ steps.diff.outputs.exit-code }}
  require-exit-code:
    description: The highest exit code of flowvet status --require, or empty if it did not run.
    value: ${{ steps.require.outputs.exit-code }}
  sarif-file:
    description: The path of the SARIF log.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # Not actions/setup-go, which would change PATH and GOTOOLCHAIN for the rest of the job. All that
    # this step sets ends with it, and all that it writes is in the runner's temporary folder.
    - name: Build flowvet
      shell: bash
      run: |
        work="$RUNNER_TEMP/flowvet-go"
        mkdir -p "$work"
        cd "$GITHUB_ACTION_PATH"
        unset GOROOT GOOS GOARCH GOEXPERIMENT
        export GOPATH="$work/path" GOMODCACHE="$work/modules" GOCACHE="$work/cache" GOFLAGS=-modcacherw GOWORK=off CGO_ENABLED=0

        # From 1.21 on, Go fetches the toolchain that go.mod asks for. Without such a Go, download one.
        go=go
        if ! GOTOOLCHAIN=local go version 2> /dev/null | grep -Eq 'go1\.(2[1-9]|[3-9][0-9])'; then
          go="$work/go/bin/go"
          case "$RUNNER_OS" in Windows) os=windows type=zip ;; macOS) os=darwin type=tar.gz ;; *) os=linux type=tar.gz ;; esac
          case "$RUNNER_ARCH" in ARM64) arch=arm64 ;; ARM) arch=armv6l ;; X86) arch=386 ;; *) arch=amd64 ;; esac
          archive="go$(sed -n 's/^go \([0-9.]*\).*/\1/p' go.mod).$os-$arch.$type"
          if [ ! -d "$work/go" ]; then (
            cd "$work"
            curl --fail --silent --show-error --location --retry 3 --output "$archive" "https://go.dev/dl/$archive"
            if [ "$type" = zip ]; then unzip -q "$archive"; else tar -xzf "$archive"; fi
          ) fi
        fi
        # For one run, the profile costs more time in the build than it saves.
        GOTOOLCHAIN=auto "$go" build -trimpath -pgo=off -buildvcs=false -o "$RUNNER_TEMP/flowvet-bin/" ./cmd/flowvet

    # Inputs reach the shell only through the environment, so none is ever read as code.
    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_TRACKED: ${{ inputs.tracked }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$INPUT_PATHS"

        # A path in which git tracks nothing, such as an unpacked archive, would pass unread.
        tracked=$INPUT_TRACKED
        for path in "${paths[@]:-.}"; do
          folder=$path name=.
          if [ ! -d "$path" ]; then folder=$(dirname -- "$path") name=$(basename -- "$path"); fi
          if ! git --literal-pathspecs -c core.fsmonitor=false -C "$folder" ls-files --error-unmatch -- "$name" > /dev/null 2>&1; then
            tracked=false
          fi
        done
        check() {
          "$RUNNER_TEMP/flowvet-bin/flowvet" check --fail-on="$INPUT_FAIL_ON" --tracked="$tracked" \
            --config="$INPUT_CONFIG" --baseline="$INPUT_BASELINE" "$@" -- "${paths[@]}"
        }
        out=$(mktemp -d "$RUNNER_TEMP/flowvet.XXXXXX")

        status=0
        check --format github || status=$?
        echo "exit-code=$status" >> "$GITHUB_OUTPUT"

        check --format sarif --output "$out/flowvet.sarif" || true
        if [ -s "$out/flowvet.sarif" ]; then
          echo "sarif-file=$out/flowvet.sarif" >> "$GITHUB_OUTPUT"
        fi

        # The page leaves room for a heading within GitHub's limit of 1 MiB for a step.
        {
          printf '## flowvet\n\n'
          check --format markdown 2> /dev/null || [ "$status" -lt 2 ] || printf '\nThe check did not finish; the log says why.\n'
        } >> "$GITHUB_STEP_SUMMARY"

    - name: Compare
      id: diff
      shell: bash
      env:
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
      run: |
        case "$INPUT_DIFF" in false | "") ref="" ;; true) ref=$BASE_SHA ;; *) ref=$INPUT_DIFF ;; esac
        if [ -z "$ref" ]; then exit 0; fi
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$INPUT_PATHS"
        folder=${paths[0]:-.}
        while [ ! -d "$folder" ]; do folder=$(dirname -- "$folder"); done
        repository() { git -c core.fsmonitor=false -C "$folder" "$@"; }

        # GitHub checks out a merge of the pull request, whose first parent may be newer than the event's base.
        if [ "$INPUT_DIFF" = true ]; then
          read -r first second _ <<< "$(repository cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' ')"
          if [ "$second" = "$HEAD_SHA" ]; then ref=$first; fi
        fi
        if ! repository rev-parse --verify --quiet --end-of-options "$ref^{commit}" > /dev/null; then
          options=(--quiet --no-tags --no-recurse-submodules)
          if [ "$(repository rev-parse --is-shallow-repository)" = true ]; then options+=(--depth=1); fi
          if repository fetch "${options[@]}" -- origin "${ref#origin/}"; then ref=$(repository rev-parse FETCH_HEAD); fi
        fi
        # A sparse checkout is a partial clone, and flowvet fetches nothing. Git fetches what it needs to count the changed lines.
        if [ "$(repository config --type=bool remote.origin.promisor)" = true ]; then
          repository diff --shortstat --no-ext-diff --no-textconv --no-renames --end-of-options "$ref" -- > /dev/null || true
        fi
        compare() {
          "$RUNNER_TEMP/flowvet-bin/flowvet" diff --fail-on="$INPUT_FAIL_ON" --config="$INPUT_CONFIG" "$@" -- "$ref" "${paths[@]}"
        }

        status=0
        compare --format github || status=$?
        echo "exit-code=$status" >> "$GITHUB_OUTPUT"
        {
          printf '## flowvet diff\n\n'
          compare --format markdown 2> /dev/null || [ "$status" -lt 2 ] || printf '\nThe comparison did not finish; the log says why.\n'
        } >> "$GITHUB_STEP_SUMMARY"

    - name: Require grades
      id: require
      shell: bash
      env:
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_TARGETS: ${{ inputs.require-targets }}
      run: |
        if [ -z "$INPUT_REQUIRE" ]; then exit 0; fi
        targets=()
        while IFS= read -r target; do
          if [ -n "$target" ]; then targets+=("$target"); fi
        done <<< "$INPUT_TARGETS"
        require() { "$RUNNER_TEMP/flowvet-bin/flowvet" status --require="$INPUT_REQUIRE" "$@" -- ${target:+"$target"}; }

        highest=0
        printf '## flowvet status\n' >> "$GITHUB_STEP_SUMMARY"
        for target in "${targets[@]:-}"; do
          status=0
          require || status=$?
          if [ "$status" -gt "$highest" ]; then highest=$status; fi
          {
            printf '\n'
            require --format markdown 2> /dev/null || [ "$status" -lt 2 ] || printf 'The grades could not be read; the log says why.\n'
          } >> "$GITHUB_STEP_SUMMARY"
        done
        echo "exit-code=$highest" >> "$GITHUB_OUTPUT"

    - name: Upload to code scanning
      if: ${{ inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Fail on findings
      shell: bash
      env:
        EXIT_CODE: ${{ steps.check.outputs.exit-code }}
        DIFF_EXIT_CODE: ${{ steps.diff.outputs.exit-code }}
        REQUIRE_EXIT_CODE: ${{ steps.require.outputs.exit-code }}
      run: |
        for code in "${DIFF_EXIT_CODE:-0}" "${REQUIRE_EXIT_CODE:-0}"; do
          if [ "$code" -gt "$EXIT_CODE" ]; then EXIT_CODE=$code; fi
        done
        exit "$EXIT_CODE"
