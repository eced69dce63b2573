# Searches the logs for the request that the prompt names: with the skill if it has it, else by grep.
rules:
  - when: {tool: ^Skill$}
    steps:
      - skill: search-logs
      - {capture: 'request (?<request>r\d+)', shell: '~/skills/search-logs/search {request} logs'}
      - &answer {capture: '(?s)^(.*host=(?<host>\w+)|.*)', say: '{"answer": "{host}"}'}
steps:
  - {capture: 'request (?<request>r\d+)', shell: 'grep -r {request} logs'}
  - *answer
