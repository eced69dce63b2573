# The REA study's questions and keys, with angr's own MCP server as the tool under test.
# It needs Python 3.12 or later as python3.
extends: ../../study.yaml
name: angr
rules: {} # the tests decide; study.yaml's rules belong to the published protocol

setups:
  - name: none
  - name: angr
    prepare: [sh, -c, 'python3 -m venv "$0" && "$0/bin/pip" install --quiet "$@"', "{tools}",
              angr==10.0.5, fastmcp==4.2.10]
    mcp:
      angr:
        command: ["{tools}/bin/angr-mcp"]
        env: {FASTMCP_CHECK_FOR_UPDATES: "off"}
        # Only C code coming back proves that the decompiler works.
        probe:
          - tool: load_binary
            arguments: {binary_path: "{target}"}
            expect: '"project_id":\s*"(?<project>[^"]+)"'
          - tool: get_cfg
            arguments: {project_id: "{project}"}
          - tool: decompile_function
            arguments: {project_id: "{project}", name: _start}
            expect: '\w\([^()]*\)(\s|\\n)*\{'
  - name: angr-directed
    extends: angr
    prompt_add: Inspect the program with the angr tools.

report: {directed: [angr-directed]}
