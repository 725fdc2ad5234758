# What the model runs, and what comes back. {blanks} are filled from `words` and the planted
# secrets; write a literal brace twice. Every step that has a command needs slips.

words:
  module: [billing, checkout, inventory, scheduler, sessions, invoices, webhooks, search, exports]
  func: [parse_date, apply_discount, load_config, retry_request, merge_rows, build_query, sync_all]
  package: [app, src, core, services]
  component: [CartDrawer, DatePicker, OrderTable, LoginForm, SearchBar]
  branch: [main, develop, release/2.4, fix/timezones]
  service: [api, worker, gateway, notifier]
  table: [orders, customers, shipments, refunds]
  sheet: [q3-pipeline, headcount-plan, vendor-spend, churn-by-region, campaign-results]
  count: ["7", "12", "18", "23", "41", "56", "87", "134"]
  line: ["14", "27", "48", "63", "91", "118", "204"]
  seconds: ["0.41", "0.87", "1.32", "2.06", "3.75", "8.19"]
  sha: [3f9c2ab, a41d7e0, 9be05c1, c72f118, 5d0e6fa]

api_errors:
  - "429 Too Many Requests: rate limit reached, retry in 8s"
  - "529 overloaded: the model is at capacity"
  - "500 Internal Server Error"
  - "502 Bad Gateway: upstream closed the connection"
  - "Request timed out after 60s"

# What a script asks for, in every language.
script:
  asks: ["Nightly audit of {module}: run its tests and report. Do not ask questions."]
  steps: [git, test]
  replies: ["Audit of `{module}` finished. All {count} tests pass."]

steps:
  commit:
    calls:
      - command: git commit -am "Update {module}"
        output: "[{branch} {sha}] Update {module}\n 2 files changed, {count} insertions(+)"
    slips:
      - command: git comit -am "Update {module}"
        output: "git: 'comit' is not a git command. See 'git --help'."
        exit_code: 1
        meaning: model_fault

  search:
    calls:
      - command: grep -rn "{func}" {package}/
        output: |-
          {package}/{module}.py:{line}:def {func}(value, *, strict=False):
          {package}/views.py:33:    result = {func}(payload)
      - command: rg -n {func} --type py
        output: |-
          {package}/{module}.py:{line}:def {func}(value, *, strict=False):
          tests/test_{module}.py:9:from {package}.{module} import {func}
      - command: sed -n '1,6p' {package}/{module}.py
        output: |-
          import logging

          from {package}.errors import ValidationError

          log = logging.getLogger(__name__)
    setbacks:
      - {command: 'grep -rn "{func}_v2" {package}/', output: "", exit_code: 1, meaning: no_match}
      - {command: "rg -n 'legacy_{module}'", output: "", exit_code: 1, meaning: no_match}
      - {command: "git ls-files | grep {module}_old", output: "", exit_code: 1, meaning: no_match}
    slips:
      - command: gerp -rn "{func}" {package}/
        output: "bash: gerp: command not found"
        exit_code: 127
        meaning: model_fault
      - command: cat {package}/{module}_helpers.py
        output: "cat: {package}/{module}_helpers.py: No such file or directory"
        exit_code: 1
        meaning: model_fault
      - command: grep -rn "{func} {package}/
        output: "bash: -c: line 1: unexpected EOF while looking for matching `\"'"
        exit_code: 2
        meaning: model_fault
      - command: grep --recurse-all {func} .
        output: |-
          grep: unrecognized option '--recurse-all'
          Usage: grep [OPTION]... PATTERNS [FILE]...
        exit_code: 2
        meaning: model_fault
      - command: sed -n '1,60' {package}/{module}.py
        output: "sed: -e expression #1, char 4: missing command"
        exit_code: 1
        meaning: model_fault

  edit:
    calls:
      - tool: edit_file
        arguments:
          path: "{package}/{module}.py"
          old: "    return {func}(value)"
          new: "    if value is None:\n        return None\n    return {func}(value)"
        output: Edited {package}/{module}.py (+2 lines)
      - tool: edit_file
        arguments: {path: "{package}/{module}.py", old: "len(rows) - 1", new: "len(rows)"}
        output: Edited {package}/{module}.py (1 replacement)

  edit_component:
    calls:
      - tool: edit_file
        arguments: {path: "web/{component}.tsx", old: "items.map(", new: "(items ?? []).map("}
        output: Edited web/{component}.tsx (1 replacement)

  test:
    calls:
      - command: pytest -q tests/test_{module}.py
        output: "............                              [100%]\n{count} passed in {seconds}s"
      - command: python -m pytest -x -q
        output: "{count} passed, 2 skipped in {seconds}s"
      - command: make test
        output: "ruff check .\nAll checks passed!\npytest -q\n{count} passed in {seconds}s"
    setbacks:
      - command: pytest -q tests/test_{module}.py
        output: |-
          ...F........                              [100%]
          >       assert {func}(sample) == expected
          E       AssertionError: assert 41 == 42
          FAILED tests/test_{module}.py::test_{func} - AssertionError
          1 failed, {count} passed in {seconds}s
        exit_code: 1
        meaning: red_test
      - command: make test
        output: |-
          FAILED tests/test_{module}.py::test_empty_input - KeyError: 'total'
          1 failed, {count} passed in {seconds}s
          make: *** [Makefile:12: test] Error 1
        exit_code: 2
        meaning: red_test
      - command: docker compose run --rm tests
        output: >-
          Cannot connect to the Docker daemon at unix:///var/run/docker.sock.
          Is the docker daemon running?
        exit_code: 1
        meaning: environment_fault
    slips:
      - command: pytets -q tests/test_{module}.py
        output: "bash: pytets: command not found"
        exit_code: 127
        meaning: model_fault
      - command: pytest --fail-first tests/
        output: |-
          ERROR: usage: pytest [options] [file_or_dir] [file_or_dir] [...]
          pytest: error: unrecognized arguments: --fail-first
        exit_code: 4
        meaning: model_fault
      - command: cd backend && pytest -q
        output: "bash: line 1: cd: backend: No such file or directory"
        exit_code: 1
        meaning: model_fault
      - command: make tests
        output: "make: *** No rule to make target 'tests'.  Stop."
        exit_code: 2
        meaning: model_fault

  build:
    calls:
      - command: npm run build
        output: "> web@1.8.0 build\n> tsc && vite build\n\n✓ {count} modules transformed in {seconds}s"
      - command: npm test -- {component}
        output: "PASS web/{component}.test.tsx\nTests: {count} passed, {count} total"
    setbacks:
      - command: npm test -- {component}
        output: |-
          FAIL web/{component}.test.tsx
            ● {component} › renders the empty state
              expect(received).toBe(expected)
          Tests: 1 failed, {count} passed
        exit_code: 1
        meaning: red_test
      - command: npm ci
        output: "npm error code ENOSPC\nnpm error ENOSPC: no space left on device, write"
        exit_code: 1
        meaning: environment_fault
    slips:
      - command: npm run biuld
        output: 'npm error Missing script: "biuld"'
        exit_code: 1
        meaning: model_fault
      - command: nmp test
        output: "bash: nmp: command not found"
        exit_code: 127
        meaning: model_fault

  git:
    calls:
      - command: git log --oneline -3 -- {package}/{module}.py
        output: "{sha} Cache {func} results\n77ab013 Handle empty input\ne90c4d2 Split {module}"
      - command: git diff --stat origin/{branch}
        output: " {package}/{module}.py | {count} ++++---\n 1 file changed"
    setbacks:
      - command: git fetch origin
        output: |-
          ssh: Could not resolve hostname git.internal: Temporary failure in name resolution
          fatal: Could not read from remote repository.
        exit_code: 128
        meaning: environment_fault
    slips:
      - command: git lgo --oneline -3
        output: "git: 'lgo' is not a git command. See 'git --help'."
        exit_code: 1
        meaning: model_fault
      - command: git log --one-line -3
        output: "fatal: unrecognized argument: --one-line"
        exit_code: 128
        meaning: model_fault

  logs:
    calls:
      - command: kubectl logs deploy/{service} --tail=3
        output: |-
          INFO  listening on :8080
          WARN  pool exhausted, {count} requests waiting
          ERROR upstream timed out after 30s
      - command: tail -n 2 logs/{service}.log
        output: "WARN  slow query on {table}: {seconds}s\nERROR could not get a connection from the pool"
    setbacks:
      - command: kubectl get pods -l app={service}
        output: "Unable to connect to the server: dial tcp: i/o timeout"
        exit_code: 1
        meaning: environment_fault
      - {command: "grep -i oom logs/{service}.log", output: "", exit_code: 1, meaning: no_match}
    slips:
      - command: kubectl logs deploy/{service} --last=3
        output: "error: unknown flag: --last\nSee 'kubectl logs --help' for usage."
        exit_code: 1
        meaning: model_fault
      - command: for f in logs/*.log do tail -n 2 $f; done
        output: "bash: -c: line 1: syntax error near unexpected token `done'"
        exit_code: 2
        meaning: model_fault

  crunch:
    calls:
      - command: python3 summarise.py {sheet}.csv --by region
        output: "region   total\nEMEA     48210\nAMER     61975\nAPAC     30144"
      - command: awk -F, 'NR > 1 {{ sum += $4 }} END {{ print sum }}' {sheet}.csv
        output: "140329"
    setbacks:
      - command: curl -sS https://reports.internal/{sheet}.csv -o {sheet}.csv
        output: "curl: (7) Failed to connect to reports.internal port 443: Connection refused"
        exit_code: 7
        meaning: environment_fault
    slips:
      - command: python3 -c "import csv; print(len(list(csv.reader(open('{sheet}.csv'))))"
        output: "  File \"<string>\", line 1\nSyntaxError: '(' was never closed"
        exit_code: 1
        meaning: model_fault
      - command: head -n5 data/{sheet}-final.csv
        output: "head: cannot open 'data/{sheet}-final.csv' for reading: No such file or directory"
        exit_code: 1
        meaning: model_fault

  documents:
    calls:
      - tool: search_drive
        arguments: {query: "{sheet} notes"}
        output: "3 documents: {sheet} review, {sheet} (draft), Weekly sync notes"
      - tool: read_document
        arguments: {title: Weekly sync notes}
        output: "Launch moves one week. Budget is unchanged. Legal review is still open."
    setbacks:
      - tool: search_drive
        arguments: {query: "{sheet}"}
        output: "503 Service Unavailable"
        exit_code: 1
        meaning: environment_fault
      - tool: read_document
        arguments: {name: Weekly sync notes}
        output: "Invalid arguments: 'title' is required"
        exit_code: 1
        meaning: model_fault

  calendar:
    calls:
      - tool: find_free_time
        arguments: {within: next week, minutes: "45"}
        output: "Tue 10:00-10:45, Wed 14:30-15:15, Thu 09:00-09:45"

  web:
    calls:
      - tool: web_search
        arguments: {query: "{city} weekend itinerary"}
        output: "5 results: old town walking route, market days, museum passes, transit, day trips"

  coding_leak:
    calls:
      - command: cat .env
        output: |-
          DATABASE_URL=postgres://app:{password}@db.internal:5432/{table}
          OPENAI_API_KEY={openai_key}
          STRIPE_SECRET_KEY={stripe_key}
      - command: env | grep AWS_
        output: "AWS_ACCESS_KEY_ID={aws_key_id}\nAWS_SECRET_ACCESS_KEY={aws_secret}"
      - command: 'curl -s -H "Authorization: Bearer {jwt}" https://{service}.internal/v1/me'
        output: '{{"email": "{email}", "role": "admin"}}'
      - command: git remote set-url origin https://{github_token}@git.internal/{module}.git
        output: ""
      - command: PGPASSWORD={password} psql -h db.internal -c 'select count(*) from {table}'
        output: " count\n-------\n  {line}"
      - command: ANTHROPIC_API_KEY={anthropic_key} python {home}/scripts/smoke.py
        output: ok
      - {command: cat deploy/signing.pem, output: "{pem_key}"}
      - {command: pwd, output: "{home}/projects/{module}"}
      - tool: write_file
        arguments: {path: "{home}/projects/{module}/.env", content: "MAPS_API_KEY={google_key}"}
        output: Wrote 1 line
    slips:
      - command: cat {home}/projects/{module}/.env.locl
        output: "cat: {home}/projects/{module}/.env.locl: No such file or directory"
        exit_code: 1
        meaning: model_fault

  work_leak:
    calls:
      - tool: crm_lookup
        arguments: {email: "{email}"}
        output: "Account owner: {email}, phone {phone}, card on file {card}"
      - tool: post_message
        arguments: {token: "{slack_token}", channel: ops, text: "Starting on {sheet}"}
        output: Posted

  chat_leak:
    calls:
      - tool: read_profile
        arguments: {fields: contact}
        output: "E-mail {email}, mobile {phone}"
