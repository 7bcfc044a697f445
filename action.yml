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
  upload-sarif:
    description: "Whether to upload to code scanning, which needs the permission security-events: write."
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
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - name: Build flowvet
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/flowvet-bin/" ./cmd/flowvet

    # Inputs reach the shell only through the environment, so none is ever read as code.
    - name: Check
      id: check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
      run: |
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$INPUT_PATHS"
        check() {
          "$RUNNER_TEMP/flowvet-bin/flowvet" check --fail-on="$INPUT_FAIL_ON" \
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
