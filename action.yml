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
  upload-sarif:
    description: "Whether to upload to code scanning, which needs the permission security-events: write, and in a private repository actions: read."
    default: "true"
  category:
    description: The code scanning category. Give each use in one job its own.
    default: flowvet

outputs:
  exit-code:
    description: flowvet's exit code.
    value: ${{ steps.check.outputs.exit-code }}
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
        GOTOOLCHAIN=auto "$go" build -buildvcs=false -o "$RUNNER_TEMP/flowvet-bin/" ./cmd/flowvet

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

        # Indented, not fenced, so that no line of a checked file can end the code block.
        check > "$out/summary.txt" 2>&1 || true
        {
          printf '## flowvet\n\n'
          if [ "$(wc -l < "$out/summary.txt")" -gt 1000 ]; then
            printf 'The last 1,000 lines; the SARIF log has all findings.\n\n'
          fi
          tail -n 1000 "$out/summary.txt" | sed 's/^/    /'
        } >> "$GITHUB_STEP_SUMMARY"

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
      run: exit "$EXIT_CODE"
