name: leaklint
description: Find data leakage in Python scripts and notebooks, and annotate the pull request.
branding:
  icon: droplet
  color: blue

inputs:
  args:
    description: Paths and options, separated by spaces.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  sarif:
    description: "`true` uploads the findings to code scanning, which needs `security-events: write`."
    default: "false"
  audit:
    description: The name of an artifact to keep the audit page in. With none, no page is written.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # From the action's own checkout, so the `uses` line alone decides the version.
    - name: Install leaklint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv --clear "$RUNNER_TEMP/leaklint"
        if [ "$RUNNER_OS" = Windows ]; then bin=Scripts; else bin=bin; fi
        "$RUNNER_TEMP/leaklint/$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "LEAKLINT=$RUNNER_TEMP/leaklint/$bin/leaklint" >> "$GITHUB_ENV"

    # Code scanning would open an alert for each finding that a baseline accepts.
    - name: Write SARIF
      if: inputs.sarif == 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: |
        set -f
        "$LEAKLINT" --exit-zero --output-format sarif $ARGS |
          jq -c 'del(.runs[].results[] | select(.suppressions[0]))' > "$RUNNER_TEMP/leaklint.sarif"

    - if: inputs.sarif == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ runner.temp }}/leaklint.sarif
        category: leaklint/${{ inputs.working-directory }}

    - name: Write the audit page
      if: inputs.audit != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: |
        set -f
        "$LEAKLINT" --exit-zero --output-format html -o "$RUNNER_TEMP/audit.html" $ARGS

    - if: inputs.audit != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.audit }}
        path: ${{ runner.temp }}/audit.html

    - name: Lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
      run: |
        set -f
        "$LEAKLINT" --output-format github $ARGS
