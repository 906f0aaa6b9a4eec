name: ulpgen
description: Checks, measures and publishes the accuracy of a math library. Each task is a command of scripts/workflow.

inputs:
  task:
    description: check, measure, propose or publish
    required: true
  folder:
    description: The folder that holds ulpgen.toml and data
    default: .
  flags:
    description: For measure, the flags of `ulpgen measure`, split at spaces
    default: --effort full
  shard:
    description: For measure, the part I/N of the run that this job does
    default: 1/1
  run:
    description: For measure, a name that the shards of one run share, and no other run does
    default: main
  url:
    description: For publish, the site's address. The default is the repository's on GitHub Pages
    default: ''

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      env:
        TASK: ${{ inputs.task }}
      run: |
        case $TASK in
          check | measure | propose | publish) ;;
          *) echo "error: the task is check, measure, propose or publish" >&2 && exit 2 ;;
        esac
        echo "key=$("$GITHUB_ACTION_PATH/scripts/workflow" key)" >>"$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/ulpgen/bin" >>"$GITHUB_PATH"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/ulpgen
        key: ulpgen-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - shell: bash
      env:
        RUSTUP_TOOLCHAIN: '1.95'
      run: |
        if [ ! -x "$RUNNER_TEMP/ulpgen/bin/ulpgen" ]; then
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          "$GITHUB_ACTION_PATH/scripts/workflow" install "$RUNNER_TEMP/ulpgen"
        fi

    - if: inputs.task == 'check'
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        BASE: ${{ github.event.pull_request.base.sha }}
      run: '"$GITHUB_ACTION_PATH/scripts/workflow" check "$BASE"'

    - if: inputs.task == 'measure'
      id: measure
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        RUN: ${{ inputs.run }}
        SHARD: ${{ inputs.shard }}
        FLAGS: ${{ inputs.flags }}
      run: |
        echo "artifact=ulpgen-shard-$RUN-${SHARD%/*}" >>"$GITHUB_OUTPUT"
        read -ra flags <<<"$FLAGS"
        "$GITHUB_ACTION_PATH/scripts/workflow" measure "$RUNNER_TEMP/parts" "$RUN" "$SHARD" "${flags[@]}"
    - if: inputs.task == 'measure'
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.measure.outputs.artifact }}
        path: ${{ runner.temp }}/parts
        if-no-files-found: ignore
        retention-days: 7

    - if: inputs.task == 'propose'
      uses: actions/download-artifact@v4
      with:
        pattern: ulpgen-shard-*
        merge-multiple: true
        path: ${{ runner.temp }}/parts
    - if: inputs.task == 'propose'
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        GH_TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/scripts/workflow" propose "$RUNNER_TEMP/parts"'

    - if: inputs.task == 'publish' && inputs.url == ''
      id: pages
      uses: actions/configure-pages@v5
    - if: inputs.task == 'publish'
      shell: bash
      working-directory: ${{ inputs.folder }}
      env:
        URL: ${{ inputs.url || steps.pages.outputs.base_url }}
        RELEASE: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      run: '"$GITHUB_ACTION_PATH/scripts/workflow" publish "$RUNNER_TEMP/pages" "$URL" "$RELEASE"'
    - if: inputs.task == 'publish'
      uses: actions/upload-pages-artifact@v3
      with:
        path: ${{ runner.temp }}/pages
