# The check reads the whole repository, as pre-commit passes no deleted file, and a commit can break
# a file that it does not touch.
- id: flowvet
  name: flowvet
  description: Lint the FlowMCP files that git tracks.
  entry: flowvet check --tracked
  language: golang
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.0.0"

# The fix touches only the staged files, as fixing a schema resets its grading status.
- id: flowvet-fix
  name: flowvet --fix
  description: Apply the automatic fixes to the staged FlowMCP files.
  entry: flowvet check --tracked --fix
  language: golang
  files: '\.(mjs|json|md)$'
  require_serial: true
  minimum_pre_commit_version: "3.0.0"
