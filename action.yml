name: skillsift
description: Check AI-agent skills and agents, and annotate the lines at fault
branding:
  icon: filter
  color: purple

inputs:
  paths:
    description: Folders or files to check, one on each line
    default: .
  args:
    description: More options for `skillsift check`, separated by white space
    default: ""
  working-directory:
    description: Where to run, and to look for skillsift.toml
    default: .
  sarif-file:
    description: Also write the findings to this file as SARIF
    default: ""
  binary:
    description: A skillsift program to run. Without one, the action builds and caches its own source.
    default: ""

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" identify

    - name: Restore the program
      id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/skillsift
        key: ${{ steps.source.outputs.key }}

    - name: Build the program
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" build

    # Saved before the check, so that a run with findings does not cost the next one a build.
    - name: Save the program
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/skillsift
        key: ${{ steps.source.outputs.key }}

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/.github/action.sh" check
