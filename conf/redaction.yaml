# What is removed from logs before anything is stored. docs/reference/redaction.md is the manual.
# A team's copy may hold only what it changes: mappings merge by name, null removes an entry,
# and a list replaces the one here.

# Literal names to remove wherever they occur, in any letter case: customers, projects, hosts.
terms: []

# What is kept unless `privacy.keep` is `full`.
excerpts:
  # Characters kept at each end of a long text.
  head: 2000
  tail: 2000
  # Lines of a tool's result that `privacy.keep: essentials` keeps, besides the errors that
  # signals.yaml knows.
  result_lines:
    harness: |
      ^Script[ ](?:completed|failed|terminated|running[ ]with[ ]cell[ ]ID[ ]\S+)$|Script[ ]error:(?:\n.*){1,4}
      |\A(?:Wall[ ]time:.*\n)?aborted[ ]by[ ]user.*|\A\s*(?:.*[ ])?{{exit_status}}|{{exit_status}}.*\s*\z
    commit: '^\[[^\]\n]+ [0-9a-f]{7,40}\] |^(?:commit|HEAD is now at) [0-9a-f]{7,40}\b|This reverts commit [0-9a-f]{7,40}'
    push: '^(?:[ +]+|Updating )[0-9a-f]{7,40}\.\.\.?[0-9a-f]{7,40}\b|^ [*!] \[(?:new branch|new tag|(?:remote )?rejected)\]'
    pull_request: |
      https?://[\w.:-]+/[\w./-]+/(?:pull|merge_requests|pull-requests|pullrequest)/[0-9]+
      |(?i:(?:merged?|created|closed)[ ]pull[ ]request)[ ][\w./-]*#[0-9]+
    tests: |
      ^[= ]*(?:[0-9]+[ ]\w+,[ ])*[0-9]+[ ](?:passed|passing)\b|^[ ]*(?:Tests?|Test[ ]Suites|Test[ ]Files):?[ ]+[0-9]+[ ]
      |^test[ ]result:[ ]|^Ran[ ][0-9]+[ ]tests?\b|^(?:OK|PASS)$|^ok[ ]+\t|^#[ ](?:pass|fail)[ ][0-9]+|Tests[ ]run:[ ][0-9]+
      |^[0-9]+[ ](?:examples?|tests?|runs),[ ][0-9]+[ ]|^[ ][0-9]+[ ](?:pass|fail)$|^Passed![ ]
  # Tools whose result is a file. It becomes one digest.
  read_tools: [Read, read, read_file, ReadFile, readFile, read_many_files, read_multiple_files,
    read_text_file, view, view_file, open_file, get_file_contents, NotebookRead]
  # Arguments that hold a shell command.
  command_fields: [command, cmd, commands, script, keystrokes]
  # Arguments that hold code, or a patch. Each line becomes a digest.
  edit_fields: [old_string, new_string, old_str, new_str, oldString, newString, old_text, new_text,
    oldText, newText, file_text, insert_text, new_source, code_edit, CodeContent, TargetContent,
    ReplacementContent]
  patch_fields: [patch, diff, patchText]
  # Arguments that hold code when one of `path_fields` stands beside them.
  content_fields: [content, contents, text, code, data, search, replace]
  path_fields: [path, file_path, filePath, filepath, file, filename, file_name, target_file]

# Names of attributes and of JSON arguments.
names:
  # The value is removed.
  secret: |
    (?:{{password_name}}|{{secret_name}}
      |(?i:token|credentials?|cookies?|authorization|passwords|secrets|api[_-]?keys)
      |(?:^|[_.-])(?i:auth|jwt|cv[vc])|^(?i:pass|pw|pin|otp)|[A-Z]_KEY|(?i:secret[ ]access[ ]key)
    ){{name_suffix}}$
  # The value becomes a pseudonym.
  person: |
    (?:^|[^A-Za-z])(?i:
      (?:end[_.-]?)?user|author|owner|assignee|requester|created[_.-]?by|uid|login|e-?mail(?:[_.-]?address)?
      |(?:end[_.-]?)?(?:user|customer|employee|member|account|person|author|device|distinct)
        [_. -]?(?:id|uuid|name|login|e-?mail)
      |(?:first|last|full|given|family|display|sur|nick)[_. -]?name
      |(?:tele)?phone(?:[_. -]?number)?|(?:client|remote|source)[_.-]?(?:ip|addr(?:ess)?)
      |ip[_.-]?address|ssn|{{personal_name}}
    )s?$
    |[a-z](?:User(?:Id|ID|Name|name)|Email|Phone(?:Number)?)$
  # Ids that name a person by their very shape. They become pseudonyms.
  personal_id: '(?i)(?:^|:)(?:dm|direct|user):[^:]'
  # Ids of calls and requests that a provider drew at random. They hide nothing, and are not read.
  random_id: '(?:(?:srv|mcp)?toolu|msg|req|call|fc|rs|resp|chatcmpl)[_-](?:(?:vrtx|bdrk)_)?[A-Za-z0-9]{22,}'
  # Accounts that are no person, or that are also a program or a model. Like any English word,
  # they are not looked for in the rest of an event.
  generic_account: |
    (?i:admin|ubuntu|debian|centos|linux|ec2-user|azureuser|vscode|codespaces?|devcontainer|jovyan|jenkins|circleci
      |gitlab|github|gitpod|docker|gradle|nginx|postgres|mysql|redis|conda|pytest|appuser|username|localhost|www-data
      |claude|codex|gemini|qwen|kimi|deepseek|openai|anthropic|openhands|opencode|[0-9.]+\.[0-9]+)
  # Arguments that say which field a tool fills, what marks that field as a secret's, and the
  # arguments that hold what is typed there.
  field: '(?i)^(?:name|key|selector|element|label|locator|placeholder|field|target|id|type|xpath)$'
  secret_field: '{{password_name}}|{{secret_name}}|(?i:\b(?:pin|otp|token|cv[vc])\b|(?:one.time|verification|security|2fa).code)|密码'
  typed: '(?i)^(?:values?|text|input|keys|string_?value)$'
  # Commands that print a bare secret. Each line of their output that is one word is removed, and
  # each generated value after a name.
  fetch: |
    \b(?:
      auth[ ](?:application-default[ ])?(?:token|print-\w+-token)|get-(?:secret-value|login-password|access-token)
      |secrets?[ ](?:get|show|view|versions[ ]access)|get[ ]secrets?\b.*-o|vault[ ](?:kv[ ]get|read|print)
      |op[ ](?:read|item[ ]get)|bw[ ]get|(?:go|l)?pass[ ]show|find-\w+-password|secret-tool[ ]lookup|keyring[ ]get
      |auth:token|create[ ]token|openssl[ ]rand|pwgen|wg[ ]genkey|token_(?:hex|urlsafe)|with-decryption
      |cat[ ]\S*/secrets?/[\w./-]+|pass[ ](?:-c[ ])?[\w-]+/[\w-]+|keys?[ ](?:list|renew)|whoami[ ](?:-t|--show-token)
      |sops[ ](?:-d|(?:--)?decrypt)|ansible-vault[ ](?:view|decrypt)|(?i:get[ ]requirepass|Get-(?:AzKeyVault)?Secret)
      |(?:printenv|echo|config:get|config[ ]get|configure[ ]get|output(?:[ ]-raw|[ ]-json)?|cat)[ ]["${]*[\w./~-]*{{any_secret_name}}
    )\b
  # Values that stay under either kind of name.
  keep: '|{{variable}}|\[REDACTED:[a-z0-9_]+\]'

# Pieces of patterns, used as {{name}}.
fragments:
  # An escaped character or a written-out colour code, whose last letter \b takes for a word.
  escape: '\\[nrtbf]|\\u[0-9A-Fa-f]{4}|\\x[0-9A-Fa-f]{2}|%(?:25)?[0-9A-Fa-f]{2}|\[[0-9;]*m'
  start: '^|{{escape}}|[^A-Za-z0-9]'
  end: '$|[^A-Za-z0-9]'
  # The end of a number that is not the first part of a longer one.
  number_end: '$|[^A-Za-z0-9.-]|[.-](?:$|[^0-9])'
  quote: '\\*["''`]'
  newline: '\r?\n|(?:\\+r)?\\+n'
  base64: '[A-Za-z0-9+/=]'
  token: '[A-Za-z0-9_-]'
  cjk: '[\x{3000}-\x{30ff}\x{4e00}-\x{9fff}\x{ac00}-\x{d7af}\x{ff00}-\x{ffef}]'

  exit_status: '(?i:\bexit(?:[_ ]code)?[=: ]+-?[0-9]{1,3}\b)'

  password_name: |
    (?i:pass(?:word|wd|phrase|code|wort)|contraseña|mot[_ ]de[_ ]passe|pwd|psk|sshpass)
    |(?i:(?:db|sql|pg|redis|smtp|mail|ftp|ssh|user|admin|root|auth|key|store|proxy)[_.-]?(?:pass|pw))
    |_PASS|_PW|_PIN|PEPPER|MNEMONIC|(?i:(?:seed|recovery)[_ -]?phrase)
  secret_name: |
    (?i:
      secret(?:[_ -]?(?:access[_ -]?)?key|_?string)?|api[_ .-]?(?:key|token)
      |(?:access|private|signing|encryption|master|licen[cs]e|subscription|account|auth|app|consumer
        |shared|preshared|functions)[_-]?key
      |(?:access|auth|refresh|bearer|session|security|private|bot|personal|vault)[_-]?token
      |client-key-data
    )|_TOKEN
  # Names that as often hold something harmless, so that the value must look generated.
  possible_name: |
    (?i:token|credentials?|[a-z0-9][_.-]key|[_.-](?:pass|pat|pw)|\b_?auth|\bpass|\bpw|authorization|jwt
      |\bsalt|\bpepper|\bkey[12]|sessid|jsessionid|\bsid|signature)
    |[a-z]Key|_AUTH|\bKEY
  name_suffix: |
    (?i:[_-]?(?:[0-9]{1,2}|v[0-9]|prod(?:uction)?|dev|test|staging|live|old|new|value|base|b64|base64
      |hash|hex|plain|json|confirm(?:ation)?))?
  certain_name: '(?:{{password_name}}|{{secret_name}}){{name_suffix}}'
  any_secret_name: '{{certain_name}}|(?i:token|credentials)|[A-Z]_KEY'
  # Fields that hold a personal fact, wherever they stand.
  personal_name: |
    (?i:(?:first|last|middle|full|given|family|maiden|legal|real|sur|nick)[_ -]?name
      |(?:customer|employee|patient|passenger|guest|contact|recipient|(?:card|account)[_ -]?holder)[_ -]?name
      |date[_ -]?of[_ -]?birth|birth[_ -]?(?:date|day)|dob|post(?:al)?[_ -]?code|zip[_ -]?code
      |(?:street|home|postal|mailing|billing|shipping|delivery)[_ -]?address|address[_ -]?(?:line[_ -]?)?[12]|street
      |(?:(?:bank[_ -]?)?account|driv(?:er'?s?|ing)[_ -]?licen[cs]e)[_ -]?(?:number|no)|driv(?:ers?|ing)[_ -]?licen[cs]e
    )
  person_id_name: '(?i:(?:user|customer|employee|member|patient)[_-]?(?:id|name)|login)'

  # From a name to its value, in configuration files, code and Markdown.
  assign: |
    (?:{{quote}}\]?|\*\*|&quot;)?[ \t]*
    (?::[ ]?&?[A-Za-z]+(?:\[[a-z]+\])?[ ]=[ ]|[ ]string[ ]=|:=|=>|[?!=]?==?|:(?:\*\*[ ])?|：|%3[Dd])[ \t]*
  # In a shell, NAME= before a space sets nothing, and what follows is the next word.
  left_empty: '\w=[ \t]+'
  # The closing quote may have been cut off.
  quoted: |
    [bfru@]?(?:
      """(?P<secret_triple>[^"]+)"""
      |"(?P<secret_double>(?:[^"\\\n]|\\.)+)
      |'(?P<secret_single>(?:[^'\\\n]|\\.|'')+)
      |`(?P<secret_backtick>[^`\n]+)`
      |\\"(?P<secret_escaped>(?:[^"\\\n]|\\\\\\["\\]|\\{1,2}[^"\\\n])+)
      |\\+["'](?P<secret_nested>[^"'\\\n]+)
      |(?:“|‘|「|&quot;)(?P<secret_typeset>[^”’」\n]+?)(?:”|’|」|&quot;|\n|$)
    )
  # Runs to a space, a quote or the next name=value, less any closing punctuation.
  bare: |
    (?P<secret_bare>[!#-&(-<?-\[\]-_a-~][!#-&(-_a-~¡-ɏ]*?)
    (?:(?:[&;,]|&amp;|%26)[A-Za-z_][\w. -]{0,24}(?:=|%3[Dd])|</|\\+[nr"']
      |[,;)}]*(?:$|[^!#-&(-_a-~¡-ɏ]))
  value: '{{quoted}}|{{bare}}'
  # Holds a digit, or changes case too often for words. It spares `generated` most of its work.
  key_like: |
    {{key_character}}*(?:[0-9]|[a-z][A-Z]{1,2}[a-z]?[A-Z]|[a-z]{16})
    (?:{{key_character}}*[\w+/!@#$%^-])?=*
  key_character: '[\w+/.~!@#$%^*:|-]'

  variable: '\$[A-Z_][A-Z0-9_]*|\$\{[A-Za-z_][\w.]*\}?|\$?\{\{[^}]*\}*'
  # What stands in for a secret, or points to one.
  reference: |
    {{variable}}|\$(?:[a-z_]+(?:[A-Z][a-z]+)*|[0-9]|\(.*|env:\w+|\{\w+:?[?-]\}?|\{\w+:?\?.*)|%[A-Z_]+%|%[sdvq]|%\(\w+\)?s?
    |#?\{[A-Za-z_][A-Za-z_.\[\]'!]*\}?|<[A-Za-z_ -]*>?|[*•xX.…_-]+|\[REDACTED:[a-z0-9_]+\][.\]]?
    |(?i:your[_ -][a-z_ -]+|\[?redacted\]?)
    |(?:~|\.{1,2}|\$\w+|/[a-z]{3,}|/Users)/(?:[\w.-]+|/|\[REDACTED:\w+\])*|/[a-z]*
  # What lies between two strings, as in "password=" + name + "&".
  between_strings: '[)\]};, ]+|[ ].*|[),;]+[ ].*|\)[.;].*|\+{{attribute}}(?:\.{{attribute}})*(?:\+|[),]+(?:[; ].*)?)'
  attribute: '[A-Z_][A-Z0-9_]*|_*[a-z]+(?:[0-9]{1,3}[a-z]*)?(?:_[a-z0-9]+|[A-Z]+[a-z]{2,})*(?:Id|[A-Z]*)'
  code: |
    [&*!(\[{]*(?:
      (?:[a-z_]+[0-9]{0,3}|[A-Z_]+|[A-Z]?[a-z]{2,}(?:[A-Z]+[a-z]+)*[A-Z]*)[(\[<]
        (?:[A-Za-z_][A-Za-z_.,:()\[\]<>]*|[0-9:-]{1,3}\]?)?
      |[A-Za-z_$][a-zA-Z_]*[0-9]{0,3}(?:(?:\??\.|::|->)(?:{{attribute}}|(?:[A-Z][a-z]+)+))+
        [(\[](?:[*&-]*{{attribute}}|[0-9]{1,3})?(?:[.,:=()\[\]].*)?
      |(?:self|this|cls|os|process|env|args|opts|options|settings|config|cfg|conf|req|request|var|data
        |params|props|user|form|body|secrets|[a-z])(?:\??\.{{attribute}})+!?
      |(?:[A-Za-z_]+\??\.)+[A-Za-z_]*(?i:password|pass|pwd|secret|key|token)[A-Za-z_]*!?
    )|[|>][+-]?|[!-/:-@\[-`{-~]{1,2}|:[a-z_:]+|![A-Z][a-zA-Z]+
  identifier: |
    (?:[a-z]*_)*(?:password|passwd|passphrase|pass|pwd|pw|secret|key|token|hash|value|input)(?:_[a-z]+)*
    |[a-z]+(?:[A-Z][a-z]+)*(?:Password|Pass|Pwd|Secret|Key|Token|Hash|Value)|apikey
    |(?:[A-Z]+_)+(?:PASSWORD|PASS|SECRET|KEY|TOKEN)
  # Types, constants, and the words that follow "password:" or "the password is" in a sentence.
  word: |
    (?i:
      str|string|bytes|int|bool|boolean|number|any|object|text|varchar|secretstr|option|optional|unknown
      |none|null|nil|undefined|true|false|yes|no|on|off|[01]|await|new|lambda|function|async|typeof
      |a|an|the|this|that|these|it|its|is|are|was|not|now|in|of|to|for|from|at|by|as|if|or|and|with|when
      |then|so|too|very|also|still|just|only|always|never|my|your|our|you|we|must|should|can|cannot|will
      |may|use|see|enter|type|please|here|there|below|above|what|same|sent|set|unset|reset|kept|read
      |wrong|right|correct|incorrect|valid|invalid|empty|blank|weak|strong|short|long|bad|good|fine|ok|okay
      |safe|secure|insecure|hidden|shown|given|lost|gone|forgotten|stolen|present|absent|visible|ready
      |different|mandatory|necessary|unique|public|private|plain|plaintext|sensitive|error|sorry|n/a
      |permission|usage|required|expired|missing|changed|updated|enabled|disabled|failed|denied
    )[.:!?)}\]]*
  inflected: '(?i:[a-z]{2,}(?:ed|ing|ly|able))'
  not_a_value: '{{reference}}|{{code}}|{{identifier}}|{{word}}|\$[a-z]\w*->.*'

  # The rest of one shell command. In a rule with other branches, it would be read again for
  # each of their finds, so it gets a rule to itself.
  words: '(?:[^\n;|&]|\\\n)*?[ \t]'
  argument: '{{quoted}}|(?P<secret_word>[^\s"''`\\;|&<>()-][^\s"''`\\;|<>)]*)'
  user_and_password: |
    "[^\s":]*:(?P<secret_double>[^"\n]+)|'[^\s':]*:(?P<secret_single>[^'\n]+)
    |(?:\\")?[^\s"':]*:(?P<secret>[^\s"'`\\;|]+)
  said: '(?P<secret_said>[!#-&(-_a-~À-ɏ]*[A-Za-z0-9À-ɏ!#$%&*+/=@^_~-])'

  pem_header: '-{4,5} ?BEGIN[A-Z0-9 ]* PRIVATE KEY(?: BLOCK)? ?-{4,5}'
  pem_footer: '-{4,} ?END[A-Z0-9 ]* PRIVATE KEY(?: BLOCK)? ?-{4,5}'
  pem_body: '(?:[^-]|-{1,3}[^-])*'
  # Between two lines of a key: line breaks, quotes, line numbers or a diff's signs.
  pem_gap: '(?:\\+[nrt]|[^A-Za-z])*?'
  octet: '25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9]'
  version_label: '(?i:version|\bver\.?|\bv|build|release|kernel|firmware|section|版本号?)[_"''\\ :=>：]*(?:is )?'
  ipv4_end: '$|[^A-Za-z0-9.]|\.(?:$|[^0-9])|\.[0-9]{2,5}[: ]'
  iban_character: '[ -]?[A-Za-z0-9]'
  cookie_value: '"[\w%+/=.:|-]+"|[^\s;"''`\\]*'
  cookies: '(?P<secret>[\w.%-]+={{cookie_value}}(?:;[ ]?[\w.%-]+={{cookie_value}})*)'
  hextet: '[0-9A-Fa-f]{1,4}'
  account: '[\wÀ-ӿ](?:[\w.@À-ӿ-]*[\wÀ-ӿ])?|{{han}}+'
  han: '[\x{4e00}-\x{9fff}]'
  # A table's heading, up to and after one cell, and the lines under it.
  cell_break: '[,;\t|│┃]|[ ]{2}'
  cells: '[\w "`*.()/#,;\t|│┃-]*{{cell_break}}[\w "`*.-]*'
  next_cell: '{{cell_break}}[\w "`*.()/#,;\t|│┃-]*'
  cell_end: '[ "`*]*{{next_cell}}?'
  rows: '(?:\r?\n[^\r\n]+)+'
  capital: '[A-ZÀ-ÖØ-ÞĆČĐİŁŚŞŠŻŽА-Я]'
  small: '[a-zß-öø-ɏẠ-ỹа-џ]'
  proper: '(?:Ma?c|De|[OD][''’]|[ae]l-)?{{capital}}{{small}}+(?:-{{capital}}?{{small}}+)?'
  next_proper: '[ ](?:{{capital}}\.?[ ]|(?:al|bin|d[aeiu]|del|della|de[nr]|dos|el|l[ae]|te[nr]|v[ao]n)[ ])*{{proper}}'
  # Products, places and methods that read as a person's name.
  not_a_person: |
    (?:Gemini|Llama|Mistral|Qwen|Java|Apache|Amazon|Google|Microsoft|Azure|Adobe|Nvidia
      |Intel|Ubuntu|Debian|Fedora|Linux|Mac|Android|Redis|Django|Jupyter|Kafka|Tesla
      |San|Santa|São|Los|Las|Hong|Sri|Costa|Puerto|Buenos|Rio|Tel|Abu|Kuala|Palo|Saudi|Monte|Lorem|Naive|Noto
    )[ ].*|.*[ ](?:Code|Opus|Sonnet|Haiku|Desktop|Pro|Max|Mini|Studio|Linux|Sans|Mono|Api|Sdk|Cli)
    |Claude[ ]Md|Jenkins[ ].*
  street_type: |
    Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Boulevard|Blvd|Court|Ct|Place|Pl|Terrace|Way|Circle|Parkway
    |Pkwy|Highway|Hwy|Square|Crescent|Close|Gardens|Trail|Row|Mews|Grove|Plaza|Alley|Walk|Quay|Parade|Broadway
  flat: '(?i:apt|apartment|suite|ste|unit|flat|floor|fl)\.?[ ]#?\w{1,5}|#\w{1,5}'
  postcode: '[A-Z]{2}[ ][0-9]{5}(?:-[0-9]{4})?|[A-Z]{1,2}[0-9][0-9A-Z]?[ ][0-9][A-Z][0-9A-Z]|[A-Z]{2,3}[ ][0-9]{4}|[0-9]{5}'
  town: '(?:,?[ ]|,?\n)(?:{{proper}},?[ ]){0,4}{{postcode}}\b'
  shared_account: 'Shared|Public|Default|All Users|linuxbrew|index\.\w+'

# kind        names the placeholder, as in [REDACTED:api_key].
# pattern     is RE2. Line breaks and the spaces around them are ignored. If it has groups whose
#             names start with `secret`, only those are removed; otherwise the whole match is.
# keep        spares a find that it matches in full.
# keep_after  spares a find when it matches the text that leads up to it.
# check       must pass for a find to be removed: card, chinese_id, generated, random, iban
#             or ipv6.
# only        takes only some parts of a match: full_names, introduced_name, likely_name,
#             secret_cells, secrets_in_rows or personal_cells.
# reveals     says that a find names a person, who gets a pseudonym in the rest of the event.
rules:
  # Private keys

  private_key:
    kind: private_key
    pattern: '{{pem_header}}{{pem_body}}{{base64}}{16}{{pem_body}}{{pem_footer}}'
  private_key_without_footer:
    kind: private_key
    pattern: |
      {{pem_header}}
      (?:{{pem_gap}}(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*)*
      (?:{{pem_gap}}{{base64}}{20,})+
      (?:{{newline}}{{base64}}+(?:$|=|\.\.\.|…))?
  private_key_without_header:
    kind: private_key
    pattern: '(?:^|{{newline}})(?P<secret>(?:[ \t0-9→]*{{base64}}+{{newline}})+[ \t0-9→]*{{pem_footer}})'
  private_key_in_putty:
    kind: private_key
    pattern: |
      Private-Lines:[ ]*[0-9]+{{newline}}
      (?P<secret>(?:{{pem_gap}}{{base64}}{20,})+(?:{{newline}}{{base64}}+(?:=|$))?
        (?:(?:{{newline}}{{base64}}+)?{{newline}}Private-MAC:[ ]*[0-9a-f]+)?)
  private_key_encoded:
    kind: private_key
    pattern: |
      LS0tLS1CRUdJTi{{base64}}{40,}|b3BlbnNzaC1rZXktdjE{{base64}}+(?:{{newline}}{{base64}}{20,})*
      |AGE-SECRET-KEY-1[0-9A-Z]{20,}
  private_key_in_jwk:
    kind: private_key
    pattern: '"(?:d|p|q|dp|dq|qi|k)\\*": ?\\*"(?P<secret>{{token}}{40,})'

  # Keys known by their shape

  # Prefixes that no word ends in. They need no boundary, so no cut can uncover one.
  unmistakable_key:
    kind: api_key
    pattern: |
      gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|AKIA[A-Z0-9]{16,}
      |sk-(?:ant|proj)-{{token}}{60,}|[sr]k_live_[A-Za-z0-9]{16,}
      |xox[abcdeoprs][-.][A-Za-z0-9.%-]{9,}[A-Za-z0-9]|glpat-{{token}}{16,}(?:\.[0-9a-z]+)*
  prefixed_key:
    kind: api_key
    check: generated
    pattern: |
      {{start}}(?P<secret>
        (?:
          sk-|sk_|rk_test_|whsec_|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_|xapp-|AIza|GOCSPX-|ya29\.(?:c\.)?|1//0
          |hf_|api_org_|gsk_|xai-|pplx-|r8_|nvapi-|csk-|fw_|tgp_v1_|tvly-|pcsk_|lsv2_|ls__|jina_|wandb_v1_
          |gl(?:dt|rt|ptt|ft|cbt|soat|oas|imt|agent)-|glsa_|glc_|npm_|pypi-|rubygems_|dckr_(?:pat|oat)_
          |do[opr]_v1_|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.(?:[a-z]+\.)?|pscale_(?:tkn|pw|oauth)_|sbp_|sb_secret_
          |lin_api_|ntn_|figd_|PMAK-|NRAK-|NRII-|sntry[su]_|sq[uap]_|ATATT3|ATBB|xkeysib-|pul-|tskey-|nfp_
          |HRKU-|CFPAT-|bkua_|CCIPAT_|ph[xs]_|rnd_|fo1_|vc[pk]_|ops_eyJ|pat-(?:na|eu)1-|ABSK|AKCp|cmVmdGtu
          |cf(?:ut|at|k)_|crsr_|e2b_|llx-|ctx7sk-|dtn_|rpa_|sgp_|dd(?:api|app|pat)_|bedrock-api-key-|napi_
        ){{token}}{16,}(?:[+/]{{base64}}{12,})?=*
      )
    keep: '(?:[a-z]+[0-9]{0,4}[_.-]+|[0-9]{1,4}[_.-])+[a-z]{0,12}[0-9]{0,4}'
  shaped_key:
    kind: api_key
    pattern: |
      {{start}}(?P<secret>
        (?:ASIA|ABIA|ACCA)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{28,}|AKLT[A-Za-z0-9]{20,}
        |(?:dapi|dose|key-|SK)[0-9a-f]{32}(?:-[0-9])?|secret_[A-Za-z0-9]{40,}|EAA[A-Z][A-Za-z0-9]{60,}
        |SG\.{{token}}{16,}\.{{token}}{16,}|pat[A-Za-z0-9]{14}\.[0-9a-f]{40,}
        |npg_[A-Za-z0-9]{12,}|re_[A-Za-z0-9]{8}_[A-Za-z0-9]{24}|[0-9a-f]{32}-us[0-9]{1,2}|[0-9a-f]{32}\.[A-Za-z0-9]{16}
        |[MNO][A-Z0-9a-z]{23,27}\.{{token}}{6}\.{{token}}{27,}
      ){{end}}
  infixed_key:
    kind: api_key
    pattern: '[0-9]+:AA{{token}}{30,}|[\w.~-]*[0-9]Q~[\w.~-]{30,}|\w+\.atlasv1\.{{token}}{20,}'
  # Any vendor's prefix, before a long body of mixed case. These prefixes start ids.
  unknown_vendor_key:
    kind: api_key
    check: random
    pattern: '{{start}}(?P<secret>[a-z][a-z0-9]{1,9}[_-](?:[a-z]{2,7}[_-])?[A-Za-z0-9]{32,}{{token}}*)'
    keep: '(?:call|(?:srv|mcp)?toolu|tooluse|msg|req|resp|chatcmpl|cmpl|gen|run|thread|asst|file|fc|rs|sha[0-9]+|cs|ses|session|id|h1)[_-].*'
  # An AWS secret has no prefix, but is pasted beside its id.
  aws_secret_beside_id:
    kind: api_key
    pattern: '(?:AKIA|ASIA)[A-Z0-9]{16}["'',:;/|\s]{1,6}(?:[0-9T:+Z-]{20,25}\s+)?(?P<secret>[A-Za-z0-9+/]{40,}(?:\t{{base64}}{40,})?)'
  jwt:
    kind: jwt
    pattern: 'eyJ{{token}}{8,}(?:={0,2}\.{{token}}*){0,3}={0,2}\.{{token}}+|eyJhbGci{{token}}+'
  password_hash:
    kind: password
    pattern: '\$(?:2[abxy]|[156y]|apr1|argon2(?:id|i|d))\$[A-Za-z0-9./+$=,]{22,}|(?:pbkdf2[_:-]|scrypt[:$]|SCRAM-SHA-256\$)[\w:-]*\$[\w./+$=:]{22,}|\{S?SHA[0-9]*\}{{base64}}{22,}'
  encoded_credentials:
    kind: secret
    pattern: '\.docker(?:configjson|cfg){{assign}}{{quote}}?(?P<secret>{{base64}}{16,})|(?P<secret_json>(?:eyJhdXRocyI|eyJ0eXBlIjo(?:gInNlcnZpY2VfYWNjb3Vud|ic2VydmljZV9hY2NvdW50)|ewogICJ0eXBlIjogInNlcnZpY2VfYWNjb3Vud){{base64}}{16,})'

  # Secrets in URLs and headers

  url_password:
    kind: password
    pattern: '(?:://|:\\/\\/)[^\s:/"''<>\[]*:(?P<secret>[^\s"''`]+)@[\w\[$({/]'
    keep: '{{reference}}|[0-9]{2,5}[/?,].*'
  encoded_url_password:
    kind: password
    pattern: '(?i)%3A%2F%2F[\w.-]*%3A(?P<secret>[^\s"''&]+)%40'
  dsn_password:
    kind: password
    pattern: '\w:(?P<secret>[^\s"'':]+)@(?:tcp|unix)\(|(?:oracle:thin:|sqlplus )\w+/(?P<secret_oracle>[^\s"'']+)@'
    keep: '{{reference}}'
  url_token:
    kind: secret
    pattern: '://(?P<secret>{{token}}{16,})(?::|:x-oauth-basic)?@'
    check: generated
  webhook:
    kind: webhook
    pattern: |
      (?:
        hooks\.slack\.com\\?/(?:services|workflows|triggers)|discord(?:app)?\.com/api/(?:v[0-9]+/)?webhooks
        |office(?:365)?\.com/webhook(?:b2)?|hooks\.zapier\.com/hooks/catch|/open-apis/bot/v2/hook
        |maker\.ifttt\.com/[\w/]+/key|hook\.[a-z0-9]+\.make\.com|hc-ping\.com
      )\\?/(?P<secret>(?:[\w@+=-]|\\?/){12,})
  key_in_url_path:
    kind: api_key
    pattern: '\.(?:alchemy(?:api)?\.(?:com|io)/v2|infura\.io/(?:ws/)?v3|quiknode\.pro|ankr\.com/\w+|chainstack\.com)/(?P<secret>{{token}}{20,})'
  url_parameter:
    kind: secret
    pattern: |
      (?:[?&]|&amp;|\\u0026|%3F|%26)
      (?i:key|sig|signature|code|ticket|hmac|sas|appid|session(?:_?id)?|x-(?:amz|goog)-(?:signature|credential))
      (?:=|%3D)(?P<secret>[\w%+/=.~-]{10,}?)(?:%26|$|[^\w%+/=.~-])
    check: generated
  authorization:
    kind: secret
    pattern: |
      (?i:authorization){{assign}}[bf]?{{quote}}?
      (?i:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws|splunk|oauth)[ ]+(?:token=)?
      (?P<secret>[\w+/=~%|:.-]*[\w+/=])
    keep: '{{reference}}|{{word}}|{{identifier}}|TOKEN|auth\w*|header'
  bearer:
    kind: secret
    pattern: '(?:(?i:bearer)|Basic)(?:[ ]+|%20)(?P<secret>[\w+/=~|.-]{11,}[\w+/=])'
    check: generated
  digest_response:
    kind: secret
    pattern: '\bresponse=\\*"(?P<secret>[0-9a-f]{32,})'
  cookie:
    kind: cookie
    pattern: '(?:(?i:cookies?){{assign}}|--cookie[ =]){{quote}}?{{cookies}}'
    keep: '[\w.%-]+={{reference}}'

  # Secrets known by their name

  quoted_password:
    kind: password
    pattern: '{{password_name}}{{name_suffix}}{{assign}}{{quoted}}'
    keep: '{{reference}}|{{between_strings}}'
  bare_password:
    kind: password
    pattern: '{{password_name}}{{name_suffix}}{{assign}}(?:[bfru]["'']|{{bare}})'
    keep: '{{not_a_value}}|-[A-Za-z]:'
    keep_after: '{{left_empty}}|NOPASSWD: ?|\bPWD=|OLDPWD=|/passwd:[ ]?'
  quoted_secret:
    kind: secret
    pattern: '{{secret_name}}{{name_suffix}}{{assign}}{{quoted}}'
    keep: '{{reference}}|{{between_strings}}|</?[|\w]+>|\[[A-Z]+\]'
  bare_secret:
    kind: secret
    pattern: '{{secret_name}}{{name_suffix}}{{assign}}(?:[bfru]["'']|{{bare}})'
    keep: '{{not_a_value}}|[0-9]{1,3}'
    keep_after: '{{left_empty}}|arn:aws:\S*'
  spaced_secret:
    kind: secret
    pattern: '{{certain_name}}=[ \t]+(?P<secret>{{key_like}})(?:$|[\s"'',;])'
    keep: '{{not_a_value}}|[A-Z_0-9]+=.*|[a-z./_-]+[0-9.]{0,4}'
  possible_secret:
    kind: secret
    pattern: '{{possible_name}}{{name_suffix}}{{assign}}(?:{{quoted}}|(?P<secret>{{key_like}}))'
    check: generated
    keep: '{{reference}}|{{code}}|.*[ ].*|[A-Z_]+|(?:[A-Za-z_]+[/:.-])+[A-Za-z_]*[0-9]{0,4}(?:\.[a-z]+)?'
    keep_after: |
      ---[ ]PASS:[ ]|(?i:public|pub|cache|primary|foreign|sort|partition|idempotency|object|s3|row|group|dedupe?)
      [_.-]?(?i:key){{assign}}{{quote}}?
  # In an environment or YAML file, what reads like an identifier is the value itself.
  environment_secret:
    kind: secret
    pattern: |
      (?:PASS(?:WORD|WD|PHRASE)?|SECRET(?:_KEY)?|API_KEY|_TOKEN|[;?&](?i:password|pwd))=
      (?P<secret>[A-Za-z][\w(\[<]*)(?:$|[\s;&])
      |{{certain_name}}:[ ](?P<secret_yaml>[a-z]\w*)\r?(?:\n|$)
    keep: '{{word}}|{{reference}}|\w+\('
  # A YAML or INI value runs to the end of its line, spaces and all.
  password_with_spaces:
    kind: password
    pattern: |
      (?m)^[ \t]*[\w.]*(?:pass(?:word|phrase)|PASS(?:WORD|PHRASE))(?::[ ]|=|[ ]=[ ])
      (?P<secret>[\w!@$%^&*-]+(?:[ ][\w!@$%^&*-]+){1,7})\r?$
    keep: '(?:{{not_a_value}})[ ].*|.*[ ](?:if|or|and|is|the|to|&&)[ ].*|.*[ ]-.*'
    keep_after: '[A-Z]='
  yaml_block_secret:
    kind: secret
    pattern: '(?i:password|secret|token|api_?key):[ ][|>][+-]?\r?\n[ ]+(?P<secret>\S+(?:\r?\n[ ]+[^\s:]{16,})*)\r?(?:\n|$)'
    keep: '{{reference}}'
  xml_secret:
    kind: secret
    pattern: |
      (?:<[\w:.-]*(?:{{certain_name}}|(?i:token))(?:[ ][^<>\n]*)?
        |(?:name|key)="[\w.-]*{{certain_name}}"|{{certain_name}}</key>\s*<string)>
      \s*(?:<!\[CDATA\[(?P<secret_data>[^\n<]+?)\]\]>|(?P<secret>[^<\s](?:[^<\n]*[^<\s])?))\s*</
    keep: '{{reference}}'
  # The name and the value are two fields, as in Kubernetes, or two arguments.
  paired_secret:
    kind: secret
    pattern: |
      (?:
        (?i:name|key){{assign}}{{quote}}?[\w.-]*{{certain_name}}{{quote}}?,?(?:\s|\\n)+{{quote}}?(?i:value){{assign}}
        |(?i:name|key){{assign}}{{quote}}[\w.-]*{{certain_name}}{{quote}},{{quote}}(?i:value){{assign}}
        |(?:\bENV|\bsetenv|\bsetx|\bconfig(?:ure)?[ ]set)[ ]+[\w./:-]*{{certain_name}}[ ]+
        |\b(?:requirepass|masterauth)[ ]+
        |\b(?:machine|login)[ ]+\S+\s+password[ ]+
      ){{value}}
    keep: '{{not_a_value}}'
  secret_in_call:
    kind: secret
    pattern: |
      (?:
        (?i:env|get|define|set\w*|put|add|header|fill)\({{quote}}[\w.#-]*{{certain_name}}{{quote}},[ ]*(?:default=)?
        |(?:set|with)_?{{certain_name}}\(
        |(?:(?i:auth)[ ]?=[ ]?|BasicAuth|\.login)\([ ]*{{quote}}[^"'\n]*["'],[ ]*
        |env\.\w*{{certain_name}}[ ](?:\|\||\?\?)[ ]
        |(?i:(?:user[ ]\S+|'|`)\s+identified[ ](?:with[ ]\w+[ ])?by)[ ]+|IDENTIFIED[ ]BY[ ]+
        |(?i:(?:with|login|encrypted|superuser)[ ]password)[ ]+|\bPASSWORD[ (]
        |ConvertTo-SecureString[ ](?:-String[ ])?
        |["']--{{certain_name}}["'],[ ]*
      ){{quoted}}
    keep: '{{reference}}|{{between_strings}}|--?[a-z-]+'
  # Other fields may stand between the name and the value, as a secret store prints them.
  described_secret:
    kind: secret
    pattern: |
      (?:
        (?i:"(?:\w*(?:name|key)|id|selector|label)\\*"):[ ]?\\*"(?:[^"\n]*{{any_secret_name}}|key[12]|[^"\n]*(?i:session(?:_?id)?|\bsid|/secrets/[^"\n]+))\\*"
        |"(?:sensitive\\*":[ ]?true|SecureString\\*"|httpOnly\\*":[ ]?true)|{{certain_name}}\\*":[ ]?\{
      )(?:[^{}]|\{\})*?"(?i:\w*value)\\*":[ ]?{{quoted}}
    keep: '{{reference}}'
  value_before_name:
    kind: secret
    pattern: |
      "(?i:value)\\*":[ ]?{{quoted}}\\*"[^{}]*?"(?i:name|key)\\*":[ ]?\\*"[^"\n]*{{any_secret_name}}\\*"
    keep: '{{reference}}'
  listed_under_name:
    kind: secret
    pattern: '(?i:passwords|secrets|api_?keys|(?:recovery|backup)_?codes)\\*["'']:[ ]?\[\s*(?P<secret>\\*["''][^\]]+)\]'
    check: generated
  # A cloud's pair of access keys. A database's primary key is a column's name, and so passes no check.
  numbered_key:
    kind: api_key
    pattern: |
      (?m)(?:(?:primary|secondary)(?:Master|Readonly)*Key\\*":[ ]?\\*"|(?:Unseal|Recovery)[ ]Key[ ][0-9]+:[ ]|^key[12][ \t]+(?i:full)[ \t]+)
      (?P<secret>{{key_like}})
    check: generated
  # Names in one list and values in the next, as in SQL's INSERT or a query's result in JSON.
  secret_in_row:
    kind: secret
    pattern: |
      (?:\([\w ,"`]*{{any_secret_name}}[\w ,"`]*\)\s*(?i:values)\s*\([^;]*
        |\[[\w\s,"]*{{any_secret_name}}"[\w\s,"]*\],\s*"\w+":\s*\[\s*\[[^{}]*)
    only: secrets_in_rows
    keep: '{{reference}}'
  terraform_default:
    kind: secret
    pattern: '\bvariable[ ]"[\w-]*{{any_secret_name}}"[ ]*\{[^{}]*?\bdefault[ ]*=[ ]*{{quoted}}'
    keep: '{{reference}}'
  pgpass:
    kind: password
    pattern: '(?m)^[\w.*-]+:(?:[56]43[0-9]|\*):[\w*-]+:[\w.@*-]+:(?P<secret>\S+)\r?$'
    keep: '{{reference}}'
  # A row of a table of names and values.
  listed_secret:
    kind: secret
    pattern: |
      (?m)(?:^[ \t]*[\w./-]*(?:{{any_secret_name}})(?:[ ]{2,}|[ ]*\t|[ ]+\|[ ])[ \t]*(?P<secret>[^\s=:|]\S*)[ \t\r]*$
        |[|│][ `*]*[\w./-]*(?:{{any_secret_name}})[ `*]*[|│][ `]*(?P<secret_drawn>[^\s|│`]+)[ `]*[|│])
    keep: '{{not_a_value}}|[A-Z]?[a-z]+|[A-Z_]+|[a-z_]+|[0-9]{1,3}|(?i:(?:var)?char)\(.*|[*\[\]]*[a-z]+\.\w+|[^!-~]+'
  secret_column:
    kind: secret
    pattern: |
      (?m)^(?:{{cells}}{{any_secret_name}}{{cell_end}}|{{cells}}(?i:secret[ ]access[ ]key){{cell_end}}
        |[\w"]*{{any_secret_name}}"?{{next_cell}}){{rows}}
    only: secret_cells
    keep: '{{reference}}|{{word}}'
  # Every value under `data` in a Kubernetes Secret.
  kubernetes_secret:
    kind: secret
    pattern: |
      (?m)^[ ]*data:\n(?P<secret>(?:[ ]+[\w.-]+:[ ]{{base64}}+\n)*[ ]+[\w.-]+:[ ]{{base64}}+)\n[ ]*kind:[ ]Secret
      |^kind:[ ]Secret\n(?:(?:[ ]|metadata:|type:).*\n)*(?:stringD|d)ata:\n(?P<secret_after>[ ].*(?:\n[ ].*)*)
  password_field:
    kind: password
    pattern: |
      \btextbox[ ]\\*"[^"\n]*{{any_secret_name}}[^"\n]*"(?:[ ]\[[^\]\n]*\])*:[ ](?P<secret>[^\n\\]+)
      |{{any_secret_name}}[^\n()]*\)\.(?:fill|type|send_?[kK]eys|pressSequentially|setValue)\({{quoted}}
    keep: '{{reference}}'
  filled_password:
    kind: password
    pattern: |
      (?:\.(?:fill|type)\(|\b(?:fill|type)[ ])["'][^\n,]*{{password_name}}[^\n, ]*["'],?[ ]*{{quoted}}
    keep: '{{reference}}'
  password_input:
    kind: password
    pattern: '<input[^<>]*type=\\*["'']?password[^<>]*[ ]value={{quoted}}'
    keep: '{{reference}}'
  password_input_reversed:
    kind: password
    pattern: '<input[^<>]*[ ]value=\\*["''](?P<secret>[^"''\\<>]+)[^<>]*type=\\*["'']?password'
    keep: '{{reference}}'
  password_in_connect:
    kind: password
    pattern: '(?i:connect(?:ion)?|\bPDO|mysqli|\bFTP)\((?:["''][^"''\n]*["''],[ ]*){2}{{quoted}}'
    keep: '{{reference}}'

  # Secrets on a command line

  # As in `TOOL secret set NAME --value VALUE`.
  stored_secret_flag:
    kind: secret
    pattern: |
      \b(?:secrets?[ ][a-z-]+|put-parameter|(?:create|update|put)-secret[a-z-]*|add-\w+-password)\b{{words}}
      (?:--(?:body|(?:string-|secret-)?value|secret-string|text|data)[ =]|-[bw][ ]?){{argument}}
    keep: '{{reference}}'
  literal_secret:
    kind: secret
    pattern: '--from-literal[ =]["'']?[\w.-]+={{argument}}'
    keep: '{{reference}}'
  # As in `TOOL secrets set NAME VALUE`, or any `set` of a secret's name.
  stored_secret:
    kind: secret
    pattern: |
      (?:
        (?:secrets?[ :](?:set|put|add)|\bset[ ]--secret|\bvault[ ]kv[ ](?:put|patch)[ ]\S+)(?:[ ]--?[\w=-]+)*[ ]["']?\w[\w.:/-]*["']?[ =]
        |\b(?:set|add|put|setx|setenv)(?:[ ]--?[\w=-]+)*[ ]["']?[\w.:/-]*(?:[_.:/-]{{any_secret_name}}|[a-zA-Z]{{certain_name}}|[A-Z]_KEY|_TOKEN)["']?[ ]
      ){{argument}}
    keep: '{{not_a_value}}|[a-z]+[.,:]?|[^!-~].*|@.*'
  piped_secret:
    kind: secret
    pattern: |
      \b(?:echo|printf)[ ]+(?:-[ne]+[ ]+|["']?%s(?:\\n)?["']?[ ]+)?
      (?:"(?P<secret_double>[^"\n]+)"|'(?P<secret_single>[^'\n]+)'|(?P<secret>[^\s"'|]+))
      [ ]*\|[^\n|;&]*(?:\bsecrets?[ ](?:create|set|put|versions[ ]add)|\benv[ ](?:add|update)|pass[ ]insert
        |secret-tool[ ]store|keyring[ ]set|\blogin\b|passwd|--passphrase-fd|cryptsetup|kinit)
    keep: '{{reference}}|[yYnN]|yes'
  positional_password:
    kind: password
    pattern: |
      \b(?:rabbitmqctl[ ](?:add_user|change_password|authenticate_user)[ ]\S+|mc[ ](?:alias[ ]set|config[ ]host[ ]add)(?:[ ]\S+){3}
        |mc[ ]admin[ ]user[ ]add(?:[ ]\S+){2}|ngrok[ ](?:config[ ]add-)?(?:authtoken|api-key)|vault[ ](?:login|operator[ ]unseal)
        |mysqladmin[ ][^\n]*password|wpa_passphrase[ ]\S+|wifi[ ]connect[ ]\S+[ ]password|net[ ]user[ ]\S+
        |poetry[ ]config[ ](?:pypi-token\.\S+|http-basic\.\S+[ ]\S+)|ansible-vault[ ]encrypt_string|redis-cli[ ][^\n]*(?i:auth)
        |mosquitto_passwd[ ]-b(?:[ ]\S+){2}|neo4j-admin[ ][a-z -]*password
      )[ ]+{{argument}}
    keep: '{{reference}}|{{word}}|/\w+|\w+=.*'
  login_token:
    kind: secret
    pattern: '\b(?:cargo|wandb|swanlab|clearml|snyk|fly|netlify|vercel)[ ](?:login|auth)[ ]+(?:--relogin[ ]+)?(?P<secret>{{key_like}})'
    keep: '{{not_a_value}}|-.*'
  here_string_secret:
    kind: secret
    pattern: '(?:\bsecrets?[ ](?:create|set|put)|\bstore-secret|\blogin|passwd|\bsudo[ ]-S)\b{{words}}<<<[ ]*{{argument}}'
    keep: '{{reference}}'
  heredoc_secret:
    kind: secret
    pattern: |
      (?:\bsecrets?[ ](?:create|set|put|versions[ ]add)|--password-stdin|--with-token|\bchpasswd)\b
      [^\n<]*<<-?[ ]?["']?\w+["']?\n(?P<secret>\S+)\n
    keep: '{{reference}}'
  written_secret:
    kind: secret
    pattern: |
      \b(?:echo|printf)[ ]+(?:-n[ ]+|["']?%s(?:\\n)?["']?[ ]+)?["']?(?P<secret>[^\s"'|>=]+)["']?
      [ ]*>[ ]*["']?[\w./~$-]*(?:{{any_secret_name}}(?:\.txt)?|/secrets/[\w-]+)(?:$|[\s"';&])
    check: generated
    keep: '{{reference}}'
  # A command as a list of words, as Python quotes one that failed.
  listed_password_flag:
    kind: password
    pattern: |
      ["'](?:mysql\w*|mariadb[\w-]*)["'],[^\]\n]*?["']-p(?P<secret>[^"'\n]+)["']
      |["'](?:(?:sshpass|login|mongo\w*)["'],[^\]\n]*?["']-p|redis-cli["'],[^\]\n]*?["']-a|sqlcmd["'],[^\]\n]*?["']-P)["'],[ ]*{{quoted}}
    keep: '{{reference}}'
  # The last of the pairs in `vault kv put PATH a=… b=…`. Each pass finds one more.
  stored_pair:
    kind: secret
    pattern: '\b(?:vault[ ]kv[ ](?:put|patch)|secrets[ ]set)(?:[ ]+[^\s;|&]+)*[ ]+\w[\w.-]*=(?:{{quoted}}|(?P<secret>[^\s"''`\\;|&\[]+))'
    keep: '{{reference}}|@.*'
  passphrase_flag:
    kind: password
    pattern: '\b(?:ssh-keygen{{words}}-[NP]|openssl{{words}}-[kK])[ ]+{{argument}}'
    keep: '{{reference}}'
  samba_password:
    kind: password
    pattern: '(?:-U[ ]?|--user[ =])["'']?[\w.\\/@-]+%(?P<secret>[^\s"'']+)'
    keep: '{{reference}}'

  secret_flag:
    kind: secret
    pattern: '(?:^|[\s"''])--?[a-z-]*(?:{{certain_name}}|token|-pass)[ \t]+{{argument}}'
    keep: '{{reference}}|{{word}}|{{inflected}}|[A-Z_]+\]?|flag|argument|options?|[\[=][A-Z_<>=]*\]?'
  assigned_secret_flag:
    kind: secret
    pattern: '--[a-z-]*(?i:token|pass(?:word|phrase)?|secret|api-?key)={{argument}}'
    keep: '{{reference}}|[A-Z_]+\]?'
  attached_password_flag:
    kind: password
    pattern: '\b(?:mysql\w*|mariadb[\w-]*|7za?|unrar)\b{{words}}-p{{argument}}'
    keep: '{{reference}}|[0-9]+:[0-9]+|rint0?|ath|erm|rune'
  login_password_flag:
    kind: password
    pattern: |
      \b(?:(?:docker|podman|az|oc|cf|registry)[ ]login|twine[ ]upload|user(?:add|mod)|mongo(?:sh|dump|restore|export|import)?)\b
      {{words}}-p[ ]*{{argument}}
    keep: '{{reference}}|[0-9]+:[0-9]+'
  capital_password_flag:
    kind: password
    pattern: '\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub)[ ](?:{{words}})?-P[ ]*{{argument}}'
    keep: '{{reference}}'
  redis_password_flag:
    kind: password
    pattern: '\bredis-cli\b{{words}}-a[ ]+{{argument}}'
    keep: '{{reference}}'
  ldap_password_flag:
    kind: password
    pattern: '\bldap[a-z]+\b{{words}}-w[ ]+{{argument}}'
    keep: '{{reference}}'
  password_argument:
    kind: password
    pattern: |
      (?:\bsshpass[ ]+-p[ ]*|\bhtpasswd[ ]+-[a-zA-Z]*b[a-zA-Z]*[ ]+\S+[ ]+\S+[ ]+|-pass(?:in|out)?[ ]+pass:)
      {{argument}}
    keep: '{{reference}}'
  curl_user_flag:
    kind: password
    pattern: '\bcurl\b{{words}}-[a-zA-Z]*[uU][ ]*{{user_and_password}}'
    keep: '{{reference}}'
  user_flag:
    kind: password
    pattern: '(?:--(?:proxy-)?user[ =]|--auth[ =]|\bhttps?[ ]-a[ ]){{user_and_password}}'
    keep: '{{reference}}|[0-9]{1,4}|//.*'
  curl_cookie_flag:
    kind: cookie
    pattern: '\bcurl\b{{words}}-b[ ]*{{quote}}?{{cookies}}'
    keep: '[\w.%-]+={{reference}}'
  piped_password:
    kind: password
    pattern: |
      \becho[ ]+(?:-n[ ]+)?
      (?:"(?P<secret_double>[^"\n]+)"|'(?P<secret_single>[^'\n]+)'|(?P<secret>[^\s"'|]+))
      [ ]*\|[ ]*(?:sudo[ ]-S|(?:sudo[ ])?chpasswd|[^\n|]*--(?:password-stdin|with-token))
    keep: '{{reference}}'

  # Secrets in a sentence

  told_password:
    kind: password
    pattern: |
      (?i:\b(?:pass(?:word|phrase|code|wort)|pwd|pin(?:[ ]code)?|contraseña|mot[ ]de[ ]passe|senha)
        (?:[ ](?:for|of|to|on)(?:[ ][\w.@-]+){1,4}?)?
        (?:'s|[ ](?:is|was|ist|es|est|é)(?:[ ](?:now|still|just|set[ ]to))?|[ ](?:changed|set)[ ]to):?
        |\b(?:set|changed?|reset|updated?)[ ](?:\w+[ ]){0,3}password[ ]to
      )[ ]+(?:{{quoted}}|{{said}})
    keep: '{{reference}}|{{word}}|(?:[a-z]+-)?{{inflected}}|case-\w+|[0-9]{1,3}|[a-z]{1,4}'
  announced_password:
    kind: password
    pattern: '(?m)(?i:\bpass(?:word|phrase))[ ][^\n:]{1,60}:[ ](?P<secret>{{key_like}})[ \r]*$'
    check: generated
    keep: '{{not_a_value}}|[a-z0-9_./:-]*[/.][a-z0-9_:]+|[0-9TZ:.+-]+'
  password_on_next_line:
    kind: password
    pattern: '(?m)(?:^|[ ])(?:{{certain_name}}|(?i:token)|密码)[:：][ ]*\r?\n\s?(?P<secret>{{key_like}})[ \r]*$'
    keep: '{{not_a_value}}|.*:'
  # As in "log in as admin / PASSWORD".
  told_login:
    kind: password
    pattern: |
      (?i:\b(?:(?:log|sign)(?:ged|ed)?[ -]?in|credentials?|creds|account)(?:[ ](?:with|as|using|is|are))?:?)
      [ ][\w.@+\[\]:-]+(?:[ ]?/[ ]?|[ ]and[ ])(?P<secret>{{key_like}})
    keep: '{{not_a_value}}|[a-z_./-]+[0-9]?(?:[./].*)?'
  # Any word may be a password when it ends the sentence and the speaker owns it.
  told_plain_password:
    kind: password
    pattern: '(?i:\b(?:my|our) (?:\w+ )?password is):? (?P<secret>[A-Za-z]{4,})(?:$|[.,;\n])'
    keep: '{{word}}|[a-z]+ed|failing|working'
  told_passphrase:
    kind: password
    pattern: '(?i:\b(?:my|our) passphrase is):? (?P<secret>[a-z]+(?: [a-z]+){2,})'
    keep: '(?:not|too|in|on|the|a|still|being)[ ].*'
  mentioned_secret:
    kind: secret
    pattern: |
      (?i:\b(?:password|passwd|secret|token|key|credentials?)
        (?:[ ](?:for|of)(?:[ ][\w.-]+){1,3}?)?(?:[ ](?:is|was):?|[ ](?:provided|given|used):)?)
      [ ]{{quote}}?(?P<secret>{{key_like}})
    check: generated
    keep: '{{not_a_value}}|[a-z0-9_./-]*[/.][a-z_]+|[a-z_-]+[0-9]{0,2}|(?i:(?:sha|aes|rsa|ed|pbkdf|base)-?[0-9]+(?:[:-].*)?)|[0-9:-]+'
    keep_after: '(?i:(?:public|cache|primary|foreign|host|duplicate|idempotency|unexpected) \w+)(?: is)? .?'
  offered_secret:
    kind: secret
    pattern: |
      (?i:\b(?:use|using|try|enter|type))[ ]{{quote}}?(?P<secret>{{key_like}}){{quote}}?
      [ ](?i:(?:as|for)[ ](?:(?:the|my|your|a)[ ])?(?:\w+[ ])?(?:pass(?:word|phrase)|token|secret|api[ ]key))\b
    check: generated
    keep: '{{not_a_value}}|[A-Z_0-9]+'
  told_in_cjk:
    kind: password
    pattern: |
      (?:密码|密碼|口令|密钥|密鑰|秘钥|私钥|令牌|验证码|授权码|パスワード|暗証番号|トークン|비밀번호)
      (?:就?是|[为為]|(?:修?改|更改|设置?|設定?|重置|换)[成为為]了?|は|는)?[ ]*[:：=]?[ ]*
      (?:{{quoted}}|{{said}})
    keep: '{{reference}}|{{code}}|{{identifier}}|{{word}}|.{1,3}|(?i:hash|bcrypt|sha-?[0-9]+|base64)'
  told_in_mixed_script:
    kind: secret
    pattern: '(?i:password|pwd|secret|token|key)[ ]?(?:就?是|[为為]|は)[ :：]*(?:{{quoted}}|{{said}})'
    keep: '{{not_a_value}}|.{1,5}'

  # Personal data

  email:
    kind: email
    # The first branch passes over a decorator after an escaped line break.
    pattern: |
      \\[nrt]@|(?:\\[nrt]|\\u[0-9A-Fa-f]{4})?
      (?P<secret>[\wÀ-ɏ](?:[\w.+À-ɏ-]|%2[Bb]|'[A-Za-z])*(?:@|%40|%2540|\\u0040|＠|[ ]?\[at\][ ]?)
        (?:[A-Za-z0-9À-ɏ-]+\.)+[A-Za-z]{2,})
    keep: |
      (?:git|hg)@.*|.*@(?:self|np|torch)\.\w+|.*@v?[0-9]+(?:\.[0-9]+)+[\w.-]*|.*@(?:openssh\.com|libssh\.org)
      |.*\.(?:png|jpe?g|gif|svg|webp|avif|ico|css|js|mjs|tsx?|json|ya?ml|txt|patch|tgz|service|socket|timer)
    keep_after: '://[^\s/:]*:'
  international_phone:
    kind: phone
    pattern: |
      {{start}}(?P<secret>(?:\(\+|\+|%2B)(?:
        1\)?[ .-]?\(?[2-9][0-9]{2}\)?[ .-]?[0-9]{3}[ .-]?[0-9]{4}
        |[2-9][0-9]{9,13}
        |[2-9][0-9]{0,2}\)?[ .-]?(?:\([0-9]{1,4}\)|[ .-][0-9])(?:[ ./-]?[0-9]){6,12}
      )){{end}}
    keep: '\+[0-9]+\.[0-9]+|\+[0-9]+0{6}|\+(?:2147483647|4294967295)'
  national_phone:
    kind: phone
    pattern: |
      {{start}}(?P<secret>
        (?:1[ .-]?)?\([2-9][0-9]{2}\)[ -]?[0-9]{3}[ .-]?[0-9]{4}
        |(?:1-)?[2-9][0-9]{2}[ -][0-9]{3}-[0-9]{4}|(?:1\.)?[2-9][0-9]{2}\.[0-9]{3}\.[0-9]{4}
        |1[3-9][0-9]-[0-9]{4}-[0-9]{4}|0[1-9][0-9]{0,2}-[0-9]{3,4}-[0-9]{4}|0[1-9][0-9]{1,2}-[2-9][0-9]{6,7}
        |02[0-9][ ][0-9]{4}[ ][0-9]{4}|0[17][0-9]{3}[ ][0-9]{3}[ ]?[0-9]{3}|0[14][0-9]{2}[ ][0-9]{3}[ ][0-9]{3,4}
        |\(0[0-9]{1,3}\)[ ]?[0-9]{3,4}[ -]?[0-9]{4}
      ){{number_end}}
    keep_after: '[0-9A-Fa-f]-|[0-9]\.'
  labelled_phone:
    kind: phone
    pattern: |
      (?:(?i:phone|\btel\b|mobile|\bcell\b|\bfax|whatsapp|\bcontact|\b(?:call|text|reach(?:ed)?)[ ](?:me|us|him|her|them|at|on)
          |\bmy[ ]number)(?i:[_ ]?(?:number|no\b|is|at|on|me|us)){0,3}
        |(?:电话|電話|手机|手機|联系|致电|微信|携帯|전화){{cjk}}{0,5})
      [\\"' .:：=#>]{0,6}
      (?P<secret>\+?\(?[0-9](?:[ .)/-]{0,2}[0-9]){6,14}){{end}}
    keep: '[0-9]{4}-[0-9]{2}-[0-9]{2}.*|[0-9]+\.[0-9]+|[0-9]{1,2}(?:\.[0-9]+){2,3}'
  # Eleven digits are also a size in bytes, so they need Chinese text beside them.
  chinese_mobile:
    kind: phone
    pattern: |
      {{cjk}}[ ,:"|\t]{0,3}(?P<secret>(?:86)?1[3-9][0-9][ ]?[0-9]{4}[ ]?[0-9]{4})(?:$|[^0-9A-Za-z字 ]|[ ](?:$|[^字Bb]))
      |{{start}}(?P<secret_first>1[3-9][0-9]{9})[ ]?[\x{4e00}-\x{5b56}\x{5b58}-\x{9fff}]
      |(?:^|[^0-9][ :"])(?P<secret_grouped>1[3-9][0-9][ ][0-9]{4}[ ][0-9]{4})(?:$|[^0-9 ]|[ ][^0-9])
  ipv4:
    kind: ip_address
    pattern: |
      {{start}}(?P<secret>(?:25[0-4]|2[0-4][0-9]|1[0-9][0-9]|[2-9][0-9])(?:\.{{octet}}){3}){{ipv4_end}}
    keep: '127\..*'
    keep_after: '[0-9]\.|{{version_label}}|\b[A-Z][A-Za-z]+/'
  # With a low first number it is as often a version, so more contexts spare it.
  ipv4_or_version:
    kind: ip_address
    pattern: |
      {{start}}(?P<secret>1?[0-9](?:\.{{octet}}){3})(?:$|[^A-Za-z0-9.+-]|\.(?:$|[^A-Za-z0-9])|-[0-9]+\.)
    keep: '0\..*|[1-9]\.[0-9]\.0\.0'
    keep_after: '[0-9]\.|{{version_label}}|\b[A-Z][A-Za-z]+/|[=~<>]=[ ]?|[A-Za-z][_-]|[a-z][ ]\(|\^'
  ipv6:
    kind: ip_address
    pattern: |
      {{start}}(?P<secret>
        [0-9A-Fa-f]{4}(?::{{hextet}}){7}
        |(?:[23][0-9A-Fa-f]{3}:{{hextet}}|(?i:2[4-9a-f][0-9a-f]{2}|fe80|f[cd][0-9a-f]{2}))
          (?::{{hextet}}){0,5}::(?:{{hextet}}(?::{{hextet}}){0,5})?
      ){{end}}
    check: ipv6
    keep: '[0-9]{4}::[0-9]{0,2}|[0:]+1?'
  card:
    kind: card
    pattern: |
      {{start}}(?P<secret>[2-6][0-9]{3}(?:
        [0-9]{9,15}|(?:[ .-][0-9]{4}){3}(?:[ -][0-9]{3})?|[ -][0-9]{6}[ -][0-9]{4,5}
      )){{end}}
    check: card
    keep_after: '[0-9]\.|[0-9a-f]{4}-'
  card_security_code:
    kind: card
    pattern: '(?i:\bcv[vc]2?)[\\"'' :=]+(?P<secret>[0-9]{3,4}){{end}}'
  # Countries by the length of their numbers, so that a word after one is not taken for its end.
  iban:
    kind: iban
    pattern: |
      {{start}}(?P<secret>(?i:
        NO[0-9]{2}{{iban_character}}{11}
        |BE[0-9]{2}{{iban_character}}{12}
        |(?:DK|FI|FO|GL|NL|SD)[0-9]{2}{{iban_character}}{14}
        |(?:MK|SI)[0-9]{2}{{iban_character}}{15}
        |(?:AT|BA|EE|KZ|LT|LU|MN|XK)[0-9]{2}{{iban_character}}{16}
        |(?:CH|HR|LI|LV)[0-9]{2}{{iban_character}}{17}
        |(?:BG|BH|CR|DE|GB|GE|IE|ME|RS|VA)[0-9]{2}{{iban_character}}{18}
        |(?:AE|GI|IL|IQ|OM|TL)[0-9]{2}{{iban_character}}{19}
        |(?:AD|CZ|ES|MD|PK|RO|SA|SE|SK|TN|VG)[0-9]{2}{{iban_character}}{20}
        |(?:LY|PT|ST)[0-9]{2}{{iban_character}}{21}
        |(?:IS|TR)[0-9]{2}{{iban_character}}{22}
        |(?:FR|GR|IT|MC|MR|SM)[0-9]{2}{{iban_character}}{23}
        |(?:AL|AZ|BY|CY|DO|GT|HU|LB|PL|SV)[0-9]{2}{{iban_character}}{24}
        |(?:BR|EG|PS|QA|UA)[0-9]{2}{{iban_character}}{25}
        |(?:JO|KW|MU)[0-9]{2}{{iban_character}}{26}
        |(?:MT|SC)[0-9]{2}{{iban_character}}{27}
        |LC[0-9]{2}{{iban_character}}{28}
        |RU[0-9]{2}{{iban_character}}{29}
      )){{end}}
    check: iban
  ssn:
    kind: national_id
    pattern: '{{start}}(?P<secret>[0-9]{3}-[0-9]{2}-[0-9]{4}){{number_end}}'
    keep: '000-.*|.*-00-.*|.*-0000'
    keep_after: '[0-9A-Z]-'
  chinese_id:
    kind: national_id
    pattern: |
      {{start}}(?P<secret>[1-8][0-9]{5}(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]{4}[0-9Xx]){{end}}
    check: chinese_id
    keep_after: '[0-9]\.'
  labelled_id:
    kind: national_id
    pattern: |
      (?:(?i:\bssn|social[_ ]security|passport|national[_ ](?:id|insurance)|tax[_ ]?id|aadhaar|\bcpf)
          (?i:[_ ]?(?:number|no\b|is)){0,2}
        |(?:身份证|身份證|护照|護照){{cjk}}{0,3})
      [\\"' .:：=#]{0,6}
      (?P<secret>[A-Z]{0,2}(?:[ .-]?[0-9]){6,18}(?:[ ]?[A-DX])?){{end}}
  home_directory:
    kind: user
    reveals: true
    pattern: |
      (?:^|{{escape}}|[^\w.)}\]-]|\s-[A-Za-z]|/(?:mnt/[a-z]|cygdrive/[a-z]|[a-z]|var|usr|export|nfs|host|Data))
      \\?/(?:home|Users)\\?/(?:(?P<secret_spaced>[A-Z][a-zÀ-ɏ]+[ ][A-Z][a-zÀ-ɏ]+)/|(?P<secret>{{account}}))
    keep: '{{shared_account}}'
    keep_after: '(?:\b(?:GET|POST|PUT|DELETE)[ ]|href=.)/\w+/'
  partition_folder:
    kind: user
    reveals: true
    pattern: '/(?i:(?:end_?)?user(?:_?(?:id|name))?)=(?P<secret>[^/\s\[]+)(?:/|$)'
  windows_home_directory:
    kind: user
    reveals: true
    pattern: |
      (?:[A-Za-z]:(?:\\+|/)(?i:Users|Documents[ ]and[ ]Settings)|\\(?:home|Users))(?:\\+|/)
      (?:(?P<secret_spaced>{{account}}(?:[ ']{{account}}){0,2})[\\/]|(?P<secret>{{account}}))
    keep: '{{shared_account}}'
  encoded_home_directory:
    kind: user
    reveals: true
    pattern: '(?:%2F|%5C)(?:home|Users)(?:%2F|%5C)(?P<secret>[\w.-]+)'
  # A path with its slashes turned to dashes. Only a familiar folder shows where a name ends.
  flattened_home_directory:
    kind: user
    pattern: |
      (?:(?:^|{{escape}}|[^\w-])(?:[A-Z]-|-mnt-[a-z]|-)?-Users|(?:^|[/"'`=\s])-home|/--home)-(?:
        (?P<secret>[\w.]+(?:-[\w.]+){0,2}?)-
          (?i:-|(?:code|src|dev|git|github|go|work|workspaces?|projects?|repos?|documents|desktop|downloads)\b)
        |(?P<secret_first>[\w.]+(?:-\w\b)?)
      )
  account:
    kind: user
    reveals: true
    pattern: |
      (?m)(?:(?:^|[\s"'])(?:USER|LOGNAME|USERNAME|SUDO_USER)=|/pytest-of-|Logged[ ]in[ ]to[ ]\S+[ ](?:account|as)[ ]|\buid=[0-9]+\()(?P<secret>\w[\w.-]*)
      |^(?:\([\w.-]+\)[ ])?\[?(?P<secret_prompt>[a-z][\w.-]*)@[\w.-]+(?::[~/]|[ ]\S+(?:\][$#]|[ ][%$][ ]))
      |^[-dl][-rwxsStT]{9}[@+.]?[ ]+[0-9]+[ ](?P<secret_owner>[a-z][\w.-]*)[ ]
    keep: 'root|git|nobody|postgres'
  author:
    kind: name
    reveals: true
    pattern: |
      (?m)(?:^|\\n|["'])[ ]*(?i:author|commit(?:ter)?|tagger|from|to|cc|[a-z-]+-by):?[ ]+"?(?P<secret>[^\s<>"\\:\[][^\n<>"\\:\[]*?)"?[ ]<[^\s<>]+@
      |^\^?[0-9a-f]{7,40}[ ](?:\S+[ ]+)?\((?P<secret_blame>[^\n()]+?)[ ]+[0-9]{4}-[0-9]{2}-[0-9]{2}[ ]
      |(?:\buser\.name|GIT_(?:AUTHOR|COMMITTER)_NAME|--author)(?:=|[ ])(?:"(?P<secret_double>[^"\n$]+)"|'(?P<secret_single>[^'\n$]+)')
      |^(?:user\.name|GIT_(?:AUTHOR|COMMITTER)_NAME)=(?P<secret_listed>[^\s"'$].*)
    keep: '{{between_strings}}|(?i:claude|codex|copilot|cursor|gemini)\b.*'
  personal_field:
    kind: personal
    pattern: |
      (?:(?:\b|_){{personal_name}}{{quote}}?[ ]?(?::|=>?)|["'](?:{{person_id_name}}|zip|owner|author|assignee|(?i:display_?name|created_?by))\\*["']:)
      [ ]?(?:{{quoted}}|(?P<secret_number>[0-9][0-9-]{3,}))
    keep: '{{reference}}|{{between_strings}}|{{word}}'
  personal_line:
    kind: personal
    pattern: |
      (?m)^[ \t*-]*{{personal_name}}\**:\**[ ]+(?P<secret>(?:{{capital}}|[0-9])[^\n\r(\[<|=;{]*)\r?$
      |<{{personal_name}}>(?P<secret_element>[^<\n]+)</
    keep: '{{word}},?'
  personal_column:
    kind: personal
    pattern: |
      (?m)^(?:{{cells}}(?:{{personal_name}}|{{person_id_name}}|(?i:phone|ssn)){{cell_end}}
        |"?(?:{{personal_name}}|{{person_id_name}})"?{{next_cell}}){{rows}}
    only: personal_cells
    keep: '{{reference}}|{{word}}|[0-9]{1,3}'
  # `address` as often names a host or a place in memory, which has no space.
  address_field:
    kind: address
    pattern: |
      ["'](?i:address)\\*["']:[ ]?(?:\\*["'](?P<secret>[^"'\\\n]*(?:[0-9],?[ ]\pL|\pL\.?,?[ ][0-9])[^"'\\\n]*)
        |\{[^{}]*?["']line_?1\\*["']:[ ]?{{quoted}})
  name_beside_email:
    kind: name
    pattern: '(?m)(?:^|[,;|\t])[ "]*(?P<secret>{{proper}}{{next_proper}}+)[ "]*[,;|\t][ "]*[\w.+-]+@[\w-]+\.'
    keep: '{{not_a_person}}'
  birth_date:
    kind: personal
    pattern: |
      (?i:\b(?:born(?:[ ]on)?|date[ ]of[ ]birth|birth[ ]?(?:date|day)|dob)(?:[ ]is|\\*"?:)?)(?:[ ]|[ ]?\\*")
      (?P<secret>[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}|(?:[0-9]{1,2}[a-z]{0,2}[ ][A-Z][a-z]+|[A-Z][a-z]+[ ][0-9]{1,2}[a-z]{0,2}),?[ ][0-9]{4})

  # Names and addresses in prose

  full_name:
    kind: name
    pattern: '(?:^|\\[nrt]|[^\w])(?P<secret>{{proper}}{{next_proper}}+)(?:$|[^\w])'
    only: full_names
    keep: '{{not_a_person}}'
  introduced_name:
    kind: name
    pattern: |
      \b(?:(?:Mrs?|Ms|Mx|Dr|Prof|Sra?|Mme)\.?|Miss|Herr|Frau|Professor|Dear
        |(?i:(?:my|his|her|their|full|first|last)[ ]name(?:[ ]is|'s)|me[ ]llamo|m'appelle|ich[ ]hei(?:ß|ss)e|mein[ ]name[ ]ist|меня[ ]зовут)
      )[ ](?P<secret>{{proper}}{{next_proper}}*)
    only: introduced_name
    keep: 'Claude|Gemini|Codex'
  told_name:
    kind: name
    pattern: '(?i:\bmy[ ](?:full[ ])?name[ ]is)[ ](?P<secret>{{small}}+(?:[ ]{{small}}+){0,2})'
    only: introduced_name
  likely_name:
    kind: name
    pattern: |
      (?:(?i:\b(?:I['’]m|I[ ]am|this[ ]is|ask(?:ed)?|tell|told|ping|cc:?|e-?mail(?:ed)?|contact|invite|thanks?,?|hi|hello|named|by
          |(?:assign(?:ed)?|sen[dt]|spoke|talk(?:ed)?|forward|reply)(?:[ ]\w+)?[ ](?:to|with)|behalf[ ]of|meeting[ ]with
          |colleague|manager|customer|client|patient|passenger|guest|wife|husband|son|daughter|friend|boss),?[ ]
        |(?:name|author|owner|assignee|reviewer|contact|attn|from|to)\\*"?[ ]?[:=][ ]?\\*"?
        |\b(?:thanks|thank[ ]you|regards|sincerely|best|cheers),?\s+)
      )(?P<secret>{{proper}}{{next_proper}}+)
    only: likely_name
    keep: '{{not_a_person}}'
  cjk_name:
    kind: name
    pattern: |
      (?:我叫|名字[是叫]|姓名[是为:：]|(?:联系|收件|收货|负责|乘机|申请)人[是:：])[ ]?(?P<secret>{{han}}{2,4})(?:$|[^\x{4e00}-\x{9fff}])
      |(?P<secret_japanese>{{han}}{2,5}(?:[ ]{{han}}{1,3})?)(?:と申します|さん)
      |(?:제[ ]이름은|성명:)[ ]?(?P<secret_korean>[가-힣]{3})
    keep: '(?:你|他|她|它|什么).*|.*(?:什么|[的了吗呢])'
  street_address:
    kind: address
    pattern: |
      (?:^|\\[nrt]|[^\w.:/-])(?P<secret>
        (?:{{flat}},?[ ])?[0-9]{1,5}[A-Za-z]?[ ](?:[NSEW]{1,2}\.?[ ])?(?:(?:{{proper}}(?:\.|'s)?|[0-9]+(?:st|nd|rd|th))[ ]){1,3}
        {{street_type}}\b(?:[ ][NS][EW]\b)?(?:\.?,?[ ]{{flat}})?(?:\.?{{town}})?
        |[0-9]{1,5}[ ](?:[A-Z]?[a-z]+[ ]){1,2}(?:street|avenue|ave|road|rd|blvd|boulevard)\b
        |P\.?[ ]?O\.?[ ]Box[ ][0-9]+{{town}}?
      )
  street_address_abroad:
    kind: address
    pattern: |
      (?:{{proper}}(?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|straat|gracht|laan|gatan|vägen|vej|[ -](?:Stra(?:ß|ss)e|Allee|Platz))[ ][0-9]{1,4}[a-z]?
        |\b[0-9]{1,4},?[ ](?i:rue|avenue|boulevard|chemin|impasse|allée|quai)(?:[ ](?:d[eu]s?|l[ae]))*[ ](?:[dl]')?{{proper}}{{next_proper}}*
        |\b(?:Calle|Carrer|Avenida|Paseo|Rua|Viale|Piazza|Corso|ul\.|ул\.){{next_proper}}+,?[ ][0-9]{1,4}
        |\bVia{{next_proper}}+,?[ ][0-9]{1,4},
      )(?:,?[ ][0-9]{4,5}(?:[ ][A-Z]{2})?[ ]{{proper}})?
  cjk_address:
    kind: address
    pattern: |
      {{han}}{2}[市区县]{{han}}{1,10}(?:路|街|大道|巷|胡同)[0-9]+号(?:[0-9A-Z]+(?:号楼|栋|单元|楼|室))*
      |{{han}}{2,3}[都道府県]{{han}}{1,5}[市区町村]{{han}}{1,6}[0-9]+(?:丁目|-)[0-9]+(?:[番-][0-9]+号?)?
