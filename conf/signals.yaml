# The signal specification: what each signal means, the rules that find it, and examples that run
# as tests. A team's copy may hold only what it changes, and null removes a named entry. Any
# change but to a definition or an example changes the digest. See docs/reference/signals.md.
#
# Patterns are RE2. Language rules read a turn in lower case, without apostrophes (`doesnt`), one
# clause to a line: ^ and $ are the ends of a clause, \A and \z those of the turn. Quotations,
# inline code, paths and links read `_name_`; code blocks and pasted output read `_paste_`.

# What one session may hold in memory.
limits:
  open_calls: 256
  attributes: 256

language:
  # The classifier's weights file; null is the one that ships. Its content is part of the digest.
  classifier: null

  # Everyday words. A turn with more foreign words and letters than English and Chinese ones is
  # unsupported: it is counted, gives no signal, and stays out of the experience metrics.
  vocabulary:
    english: >-
      the and of it its this that these those is are was were be been not dont doesnt didnt isnt
      cant you your we our my they with for from what why how when where which can could should
      would have has had does did but now still just please thanks yes there here all any if or
      then than about out up works work working good looks great make add use fix need want again
      wrong same more too like see get try im thats lets one other instead nice perfect
    foreign: >-
      aber auch auf bitte danke das dem der diese du ein eine es fehler funktioniert geht gut ich
      immer ist jetzt kannst kein mach mit nein nicht noch nochmal oder sehr sie und weiter wie wir
      zu ja perfekt falsch klappt passt ahora bien bueno como con cuando de el ella en eso esta este
      esto funciona gracias gusta haz las los mal muy nada para pero perfecto por puedes que quiero
      si sigue una agora ainda certo deu erro isso mais muito nao obrigado obrigada perfeito
      pode sim tudo uma avec bon ca ce cest dans des est et fais fonctionne il je la le les marche
      merci mais ne oui parfait pas peux pour qui sur toujours tu un une vous adesso ancora bene che
      di funziona grazie perfetto questo sono va bedankt dat een het ik maar niet nog werkt goed
      att det inte ikke jag jeg och tack fungerar ale czy dalej dobrze dzieki dziala jak jest nadal
      nie sie tak teraz popraw dodaj jsem jako nefunguje funguje diky ano prosim udelej bir bu ama
      evet tamam hala icin olmadi oldu bisa belum dan ini itu masih saya sudah terima kasih tidak
      tolong yang khong duoc hai nahi karo kya raha ei kiitos nem

  # Of a longer turn, the start and the end are read.
  turn_characters: 1000
  # How much of the end of the agent's reply is read.
  reply_characters: 400

  # Vocabulary, written {name} in any pattern.
  terms:
    filler: (?:(?:ok|okay|k|oh|ah|hm+|um+|so|and|but|well|wow|now|then|alright|yes|yeah|yep|yup|cool|great|nice|good|perfect|awesome|thanks|actually|hey|sorry) )*
    please: '{filler}(?:(?:please|pls|plz|just|lets|now|also|finally|go ahead and|you can|we can|feel free to|time to|(?:can|could|would|will) (?:you|u|we)|i (?:want|need) you to|id like you to) )*'
    very: (?:(?:very|really|so|pretty|quite|super|absolutely|totally|just|truly|much|way|all|a lot|exactly) )*
    it: it|this|that|these|those|they|everything|all|both
    is: (?:s| is| are| was| were|re)
    end: '(?: (?:now|then|too|again|here|please|thanks|thank you|thx|ty|to me|for me|for now|so far|as well|overall))*(?: ?[^\pL\pN\n]+)?$'
    good: good|great|fine|right|correct|perfect|ok|okay|nice|awesome|excellent|solid|amazing|fantastic|beautiful|wonderful|accurate
    superb: perfect|awesome|excellent|amazing|fantastic|brilliant|beautiful|wonderful|superb|outstanding|incredible|impressive|terrific|lovely|gorgeous|fabulous|marvell?ous|stellar|great|nice|neat|sweet
    poor: wrong|incorrect|inaccurate|broken|bad|terrible|awful|horrible|ugly|useless|unusable|unreadable|unhelpful|garbage|trash|rubbish|nonsense|gibberish|worse|a mess|messy|messed up|weird|confusing|misleading|irrelevant|incomplete|misaligned|garbled|robotic|sloppy|ridiculous|unacceptable|disappointing|outdated
    does_not: doesnt|does not|dont|do not|didnt|did not|isnt|is not|arent|are not|wasnt|was not|wont|will not|cant|cannot|can not|couldnt|hasnt|has not|havent|have not|not|no longer|never
    function: work|load|render|show|display|appear|compil|build|open|start|launch|run|sav|updat|pass|connect|respond|refresh|trigger|fire|install|match|fit|scroll|play
    fault: errors?|exceptions?|bugs?|issues?|problems?|failures?|crash(?:es)?|warnings?|traceback|[45]0[0-4]s?
    work: 'it|this|that|these|them|everything|all(?: of it| changes)?|(?:all )?(?:the|these|those|your|our|my|this|that) (?:\w+ )?(?:changes?|work|fix(?:es)?|code|files?|branch|pr|pull request|patch|edits?|updates?|version|progress)|changes|what (?:we|you) have'
    order: '{please}(?:add|handle|show|display|log|retry|return|raise|throw|list|create|write|implement|skip|find|count|detect|flag|mark|highlight|filter|build|generate|draft|warn|alert|reject|catch)\b'
    # A chore that comes before a commit, and changes none of the work.
    and_then: '(?:and |then |(?:(?:create|make|use|checkout|cut) (?:an? )?(?:\w+ ){0,2}branch|(?:read|stage|review) (?:{work}|all (?:the )?changes)|commit|push(?: (?:{work}))?) (?:and|then|\+|&) )'
    agreed: yes|yeah|yep|yup|yea|y|sure|absolutely|definitely|certainly|of course|ok yes|okay yes
    zh_filler: (?:嗯+|哦|噢|啊|好的?|ok|那么?|这次|这下|这回|现在|目前|已经|终于|都|也) ?
    zh_end: '[了啦的吧啊呀哈哦嘛]*(?: ?[^\pL\pN\n]+)?$'
    zh_please: (?:{zh_filler}|请|麻烦你?|你|帮我|帮忙|可以|直接|就|先|然后|并且?|再)*

  # Machine output and quoted lines, in the text as typed. The rest of the line is dropped.
  pasted:
    - '^\s*(?:>|\$ |% |❯|➜|⎿|\||│|[{}]|\[\d|//|/\*|@@|\+\+\+|E {2,}|[✓✔✗✘×●] )'
    - '^(?: {4,}|\t)\s*[^-*\d\s]'
    - '^\s*(?:at \S+.*:\d+|File ".*", line \d|Caused by:|npm (?:ERR|WARN|error|warn)|--- FAIL)'
    - '^\s*\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d'
    - '^\s*(?:\[?(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS(?:ED)?)\]?[: ] ?\S|(?:[Ee]rror|[Ww]arning|fatal|panic|bash|zsh|sh)(?:\[\w+\])?: )'
    - '^\S+@\S+.*[$%#] |^\s*\S+\.\w{1,4}[:(]\d+|^[=-]{3,}|^\s*"[\w-]+": '
    - '^.*(?:\);|[{}];?)\s*$'
    - 'Traceback \(most recent|\bUncaught |\b[A-Z]\w+(?:Error|Exception)(?::| \[)|\b\d+ passed(?:,| in \d)'

  # A document pasted whole, such as a plan or a review. The rest of the turn is dropped.
  document:
    - '^#{1,4} +[^\d\s]|^(?:---+|===+|___+)\s*$'

  # A harness's notice that a call was refused, up to where the person's own words begin.
  refusal:
    - '(?s)\A\W*(?:\w+\W+)?The user doesn.t want to .{0,400}?the user said:\s*'
    - '(?i)\A\W*(?:\w+\W+)?(?:the )?user (?:rejected|denied|declined) [^\n]{0,120}?(?:feedback|reason|message|said): *\n?'

  # What a turn shows as typed, before its pastes and capitals go. The classifier weighs them.
  marks:
    error:
      - 'Traceback \(most recent|\bUncaught |\b[A-Z]\w+(?:Error|Exception)(?::| \[)|^\s*(?:--- FAIL|FAIL(?:ED)? |npm (?:ERR!|error) |panic: |\[?(?:ERROR|FATAL)\]?[: ])'
      - '^\W*(?:[Ee]rror|fatal)(?:\[\w+\])?: |: (?:fatal )?error\b|\berror TS\d+|command not found|(?:exit(?:ed with)? code|exit status) [1-9]|^\s*at \S+.*:\d+:\d+'
    attachment: ['\[(?:Image|Screenshot)|(?i:\bscreenshot)']
    exasperation: ['[?？][?？!！]|[!！][?？]']
    shouting: ['\b(?:NOT|NO|NEVER|STILL|STOP|WHY|AGAIN|ONLY|DON.?T|WRONG)\b']

  # A phrase does not count where a guard stands, unless its rule says `despite`.
  guards:
    # Anywhere in the phrase's clause. So does a question mark at the clause's end.
    question:
      - '^{filler}(?:is|are|was|were|does|did|has|can|could|would|will|should|shall) (?:it|this|that|these|those|the|there|they|you|we|i|my|your|everything|all|_name_)\b'
      - '^{filler}(?:(?:do|have) (?:you|we|i|they)|why|(?:what|how|where|which|who) (?:is|are|was|do|does|did|can|would|should|about|if|to)|whats)\b'
      - '吗|么$|是否|是不是|能不能|有没有|对不对|行不行|会不会|可不可以|好不好|如何|怎么|为什么|为啥'
    # Earlier in the phrase's sentence: conditions, requirements, hopes and reported speech.
    condition:
      - '\b(?:if|unless|whether|until|till|once|in case|assuming|suppose|imagine|provided|as long as|as soon as|otherwise)\b'
      - '\b(?:when|after) (?:you|youre|youve|its|it is|thats|done|ready|finished|that|all|(?:the )?(?:tests|checks|build|ci)|everything)\b'
      - '\b(?:make sure|making sure|be sure|ensure|ensuring|(?:verify|check|confirm|test|prove|show)(?:ing|s)? (?:that|it|everything)|so that|so (?:it|they|the|we|everything)|let me know|tell me|hope|hopefully|wish|wonder|expect|pretend|doubt|thinks|whatever|whichever|not sure)\b.*\z'
      - '(?:\A|\n){please}(?:verify|check|confirm|test|explain|describe|document|write|say|reply|tell|summari[sz]e|mention|note|pick|choose|find)\b.*\z'
      - '\A(?:{please}translate\b|(?:goal|expected(?: \w+)?|acceptance criteria|requirements?|example|for example|todo)\n)'
      - '\b(?:should|must|might|would|needs? to|has to|have to|supposed to|want (?:it|this|them) to|make (?:it|this|them)|(?:said|says|claims?|claimed|saying))\b.*\z'
      - '如果|的话|完之?后|通过之?后|假如|要是|假设|万一|一旦|若|除非|直到|确保|保证|(?:确认一下|检查|看看|希望|应该|需要|必须|避免|防止|以免|使得|让|翻译|[写讲找]一?[个篇封]).*\z'
    # Just before the phrase, in its clause.
    negation:
      - '\b(?:{does_not}|no|nothing|none|neither|nor|hardly|barely|without|almost|nearly|far from|avoid|prevent|only|partly|partially|half)(?: [\w-]+){0,3} \z'
      - '(?:不|没|没有|别|未|不要|不用|不太|不是|不够|不算|无需).{0,2}\z'

  # Families of words, looked for in each clause. They decide nothing: the classifier weighs them.
  senses:
    answers: ['^(?:{agreed}|ya|ok|okay|k|no+|nope|nah|not|right|correct|please|go|do|proceed|fine|alright|sounds|looks)\b|^(?:[是对好行要嗯不没可需👍])']
    orders: ['^{order}|^{please}(?:make|give|put|change|update|move|run|fix|use|tell|explain|translate|help|rename|set|remove|delete|check)\b|^(?:请|帮我|给我|再|把|加|写|做|增加|添加|生成)']
    denies: ['\b(?:{does_not}|no|nothing|none|zero|without|neither)\b|[不没未]|无法']
    admires:
      - '\b(?:{superb}|clever|smart|genius|elegant|slick|sleek|crisp|polished|masterful|magnificent|phenomenal|exceptional|remarkable|splendid|delightful|glorious|stunning|flawless|epic|legend\w*|wizard|magic\w*|hero|champ|rockstar|goat|gold|gem|insightful|thoughtful|thorough|helpful|lov(?:e|ed|ing)|adore|impress\w+|wow|kudos|props|clean(?:er|est)|clear(?:er|est)|nicer|best|beautifully|nicely|brilliantly|perfectly|rad|dope|killing it|crushed it|nailed)\b'
      - '棒|赞|厉害|[真太好]牛|牛[啊逼批]|[真太很]强|优秀|完美|漂亮|精彩|出色|惊艳|巧妙|[真太]妙|绝了|神了|给力|靠谱|专业|到位|透彻|清晰|周到|细致|贴心|优雅|地道|高明|天才|佩服|喜欢|满意|不错|[很真太挺]好|[好强]多了|[👏🎉😍🔥💯🙌❤]'
    succeeds:
      - '\b(?:works|worked|working|fixed|solved|resolved|sorted|cured|pass(?:es|ed|ing)|green|succe\w+|compile[sd]|loads|runs|renders|builds|opens|connects|match(?:es)?|correct(?:ly)?|properly|fine|good|smooth\w*|stable|gone|went (?:through|away)|came (?:up|through)|shows up|arrived|as expected)\b'
      - '(?:可以|好|行|对|通|成|过|出来|起来|进去|上|到|开)了|正常|成功|解决|搞定|生效|通过|正确|一致|没问题|管用|好使'
    fails:
      - '\b(?:{fault}|{poor}|fail\w*|crash\w*|broke|hang(?:s|ing)|froze|freez\w+|stuck|blank|empty|missing|slow\w*|lag\w*|glitch\w*|flicker\w*|overlap\w*|overflow\w*|cut off|duplicat\w+|twice|corrupt\w*|stale|vanish\w*|disappear\w*|lost|blurry|stretched|squashed|undefined|nan|stack trace|timeout|regress\w*|fake|made up|bland|clunky|awkward|bloated|pointless|annoying|wast\w+)\b'
      - '错|失败|崩|卡|慢|乱|丑|烂|差|坏|挂|空白|白屏|重复|重叠|遮|挡|丢|漏|异常|超时|模糊|变形|奇怪|别扭|敷衍|啰嗦|生硬|废话|问题'
    at_last: ['\b(?:now|finally|at last|this time|any ?more|no longer|no more)\b|现在|终于|总算|这[次回下]|不再|没再']
    persists: ['\b(?:still|again|same|keeps?|yet another|(?:second|third|fourth) time)\b|还是|仍|依然|依旧|又|一直|老是']
    accuses: ['\byou(?:ve|re)? (?:\w+ )?(?:\w+ed|broke|forgot|left|said|made|put|wrote|keep|didnt|did)\b|\byour\b|你(?:把|又|怎么|根本|没|刚|改|写|给|说)']
    redirects: ['\b(?:instead|rather|actually|meant?|other|back|revert|undo|scrap|wait|hold on|hang on|supposed|no need|already|prefer|original|previous)\b|^not\b|而是|不是|其实|回[去来]|[换改退]回|原来|上一|应该|指的|说的|等等|^别|不要|不用|不需要']
    challenges:
      - '^{filler}(?:wait )?(?:why (?:did|didnt|are|arent|have|havent|would|not|is there|the|on earth)|how come|what happened|(?:didnt|doesnt|dont|isnt|arent|wasnt|shouldnt|cant) (?:we|you|i|it|that|this|the|there)|are you sure|did you (?:even|actually|just))\b'
      - '\bi thought\b|^(?:huh|wait|whoa|woah|hmm+|seriously|really|oops)$|\bisnt it$|不是.*吗|怎么(?:会|没|还|多)|为什么(?:要|把|没|不)'
    forbids: ['^{please}(?:dont|do not|never|stop|no need)\b|\b(?:should not|shouldnt|must not|(?:we|i) (?:dont|do not|didnt|did not) (?:want|need|use|like|think))\b|^(?:别|不要|不用|不需要)']
    excludes: ['^{filler}not (?:just |only )?\w|\b(?:instead of|rather than|i mean|i wanted)\b']
    contrasts: ['^(?:but|however|except|although)\b|\bthough$|^(?:但是?|不过|可是)']
    observes: ['\b(?:i|im|ive) (?:\w+ )?(?:see|seeing|saw|noticed?|tried|tested|ran|get|getting|got|found|click\w*)\b|\b(?:looks like|seems?|feels?|shows|showing|says|appears)\b|\bwhen i\b|发现|看起来|好像|感觉|我(?:试|测|实)']
    lacks:
      - '\b(?:isnt|arent|wasnt|werent|doesnt|didnt|hasnt|havent|wont|(?:is|are|was|were|does|did|has|its|im|still) not|never|no longer|not any ?more) (?:being |getting |even |really )?\w+(?:ing|ed|n|t|w|k|r|e)\b'
      - '\b(?:is|are|looks?|seems?|feels?) (?:\w+ )?(?:off|odd|gone|weird|strange)\b|\btoo \w+|没有?(?:办法|看到|同步|更新|反应)|[看找点]不到|没了|不[太是]?(?:对|协调)'
    extends: ['^{filler}(?:also|next|now lets|lets|then|(?:can|could|should|shall) (?:we|you)|i (?:also )?want (?:to|a)|id like)\b|^(?:然后|接着|顺便|另外)']
    ships: ['\b(?:commit|push|merged?|pr|release|branch|review)\b']

  # Kinds of agent reply, for a rule's `after` and `not_after`. Read as whole lines, not clauses.
  replies:
    question:
      - '\?[^\n]{0,100}\z'
    proposal:
      - '\b(?:(?:shall|should|may|can) (?:i|we)|(?:want|like) me to|would you like|do you want|ready to (?:proceed|implement|start|begin)|ok to)\b'
      - '\b(?:i (?:propose|suggest|recommend|plan to)|(?:my|the|a|this|proposed) (?:plan|proposal|recommendation)|(?:if you (?:want|like|agree|approve)|sounds? good|your approval|say the word))\b'
      - '是否(?:需要|要|继续|同意)|要不要|需要我|要我|可以开始|我建议|方案|计划'
    report:
      - '\b(?:ive|i have|i) (?:now |also |just )?(?:added|fixed|updated|changed|implemented|created|removed|written|rewritten|made|finished)\b'
      - '\b(?:done|fixed|implemented|completed?|(?:is|are|should) now|tests? (?:now )?pass\w*)\b'
      - '已(?:经)?(?:完成|修复|修改|更新|添加|实现)|改好了|完成了'
    check:
      - '\b(?:does|did|is) (?:it|that|this) (?:now )?(?:work|working|fix|solve|help|resolve)\b[^\n]*\?\s*\z'
      - '\bis (?:this|that) what you (?:wanted|needed|were looking for)[^\n]*\?\s*\z'
      - '(?:解决|正常|好)了吗\??\s*\z'
    offer_to_ship:
      - '\b(?:shall i|should i|me to|ready to) (?:go ahead and )?(?:(?:merge|ship|publish|deploy|send)(?: (?:it|this|that|these|them|the|and|now|changes?|pr|fix))*|(?:(?:stage \w+ and )?commit|push|(?:open|create) (?:a|the) (?:pr|pull request))(?: (?:[^o\s]\S*|o[^r\s]\S*)){0,9})\?\W*\z'
      - '\b(?:plan to create \w+ commits?|commit message)\b(?s:.{0,250})\bshall i proceed\?\s*\z|\bproceed with (?:the )?(?:commit|push|merge)\b[^\n]*\?\s*\z'
      - '(?:需要我|要我|是否|要不要).{0,4}(?:提交|合并|推送|发布|发送).{0,4}\?\s*\z'

# A session that logs no scenario gets one from the start of its first message, in lower case. Each
# distinct cue scores 1, or `strong_cue`. The highest total wins, and a tie goes to the first name
# in the alphabet.
scenarios:
  characters: 1000
  strong_cue: 3
  otherwise: chat
  cues:
    coding:
      strong:
        - '```|\[digest:|`[^`\n]+`|\b[a-z]\w*_\w+\b|\b\w+\(\)|\s--[a-z]+|traceback|\b\w+(?:error|exception)\b|(?:^|\s)[~.]?/[\w.-]+|\b[\w.-]+/[\w.-]+/[\w.-]+'
        - '\w\.(?:py|[jt]sx?|go|rs|java|kt|rb|php|c|cc|cpp|h|cs|swift|sh|sql|ya?ml|toml|json|lock|html|s?css|vue|md|ipynb|tf|env)\b'
        - '\b(?:python|javascript|typescript|java|golang|rust|kotlin|php|ruby|sql|html|css|bash|powershell|regex|json|yaml|react|vue|angular|django|flask|fastapi|rails|node\.?js|next\.?js|tailwind|pandas|numpy|pytorch|npm|pip|cargo|docker\w*|kubernetes|k8s|terraform|nginx|linux|ubuntu|postgres\w*|mysql|sqlite|redis|mongodb|graphql|git|github|gitlab|webpack|pytest|cron|ssh)\b|\bc(?:\+\+|#)'
        - '\b(?:code|codebase|repo|repository|refactor\w*|debug\w*|compil(?:er|es|ation)|lint\w*|api|sdk|cli|endpoints?|backend|frontend|middleware|unit tests?|test suite|pull request|prs?|rebase|merge conflicts?|stack trace|segfault|readme|changelog|dependenc(?:y|ies)|bugs?|async|stdout|stderr|localhost|webhook|algorithm|recursion|linked list|director(?:y|ies)|ci)\b'
        - '\b(?:perl|scala|swiftui|flutter|dart|haskell|elixir|lua|matlab|laravel|svelte|jquery|express|spring boot|dotnet|android studio|xcode|unity|godot|sklearn|scikit\S*|tensorflow|matplotlib|pyspark|kafka|airflow|dbt|prisma|supabase|firebase|vercel|netlify|heroku|aws|gcp|azure|lambda|s3|ec2|helm|ansible|jenkins|gradle|maven|cmake|makefile|[py]npm|yarn|vite|eslint|jest|playwright|selenium|conda|venv|vim|vscode|grep|sed|awk|curl|sudo|shell|terminal|oauth|jwt|cors|https?|tcp|dns|ssl|grpc|websockets?|xml|dom|div|orm|mcp|llm|uniapp)\b'
        - '\b(?:monorepo|mutex|semaphore|threads? safe|deadlock|race condition|pointers?|structs?|enums?|booleans?|integers?|hash ?(?:map|table)|binary (?:tree|search)|callbacks?|closures?|decorators?|iterators?|constructors?|runtime|syntax|memory leak|null pointer|foreign key|primary key|indexes|cron ?job|env vars?|environment variables?|dropdown|navbar|modal|sidebar|tooltip|checkbox|viewport|pagination|rate limit\w*|scrap(?:e|er|ing)|microservices?|serverless|unit test\w*|e2e|hotfix|git\w+|staging|subprocess|symlinks?|stdin|exit code|web ?app|programming|leetcode)\b'
        - '排序|递归|闭包|指针|链表|二叉树|索引|并发|异步|内存|框架|插件|源码|注释|命令行|终端|容器|镜像|端口|路由|样式|弹窗|渲染|表单|中间件|微服务|鉴权|死锁|字符串|字典|继承|打包|建表|开发一?个'
        - '代码|函数|接口|脚本|编译|报错|重构|单元测试|前端|后端|数据库|算法|正则|部署|调试|组件|仓库|变量|爬虫|小程序|服务器|编程|依赖|数组|线程'
      weak:
        - '\b(?:functions?|methods?|class|variables?|scripts?|modules?|packages?|library|tests?|implement\w*|fix|errors?|crash\w*|fail\w*|build|deploy\w*|commits?|branch|merge|server|database|query|schema|migration|cache|config\w*|files?|folders?|commands?|app|website|page|button|component|login|auth\w*|logs?|logging|array|string|loop|parser?|install|ui|feature|null|timeout)\b'
        - '\b(?:containers?|ports?|rows?|tables?|columns?|index|hooks?|props|render\w*|hover|click\w*|scroll\w*|layout|load(?:s|ing)|upgrade|version|release|request|response|service|handler|route|token|session|queue|worker|pipeline|dataset|classifier|model|benchmark|profil(?:e|ing)|latency|optimi[sz]e|performance|main|changes|diff|comments?|docs|types?|return|print|input|output|user|site|game|bot|tool|plugin|extension)\b'
        - '列表|优化|排查|批量|工具|返回|调用|请求|加载|安装|版本|运行|参数|类型|模型|游戏|系统'
        - '程序|页面|按钮|登录|实现|修复|配置|模块|测试|分支|字段|缓存|日志|功能|网站|文件'
    work:
      strong:
        - '\b(?:e-?mails?|memo|agenda|minutes of|meetings?|slides?|deck|presentation|spreadsheets?|excel|pivot|vlookup|powerpoint|invoices?|contracts?|proposal|quarterly|q[1-4]|okrs?|kpis?|roadmap|stakeholders?|clients?|customers?|vendors?|suppliers?|colleagues?|employees?|candidates?|hiring|onboarding|payroll|marketing|newsletter|press release|linkedin|resume|cv|cover letter|job description|performance review|business|revenue|sales|forecast|competitors?|investors?|proofread|executive|nda|rfp|compliance)\b|\.(?:xlsx?|docx?|pptx?)\b'
        - '\b(?:leadership|management|board (?:meeting|update)|ceo|cfo|hr|coworkers?|direct report|staff|interview\w*|promot(?:ed|ion)|salary|offsite|workshop|webinar|swot|churn|retention|roi|crm|b2b|leads|pitch|quot(?:es|ation)|procurement|purchase order|expenses?|accounting|ledger|reconcil\w+|cash flow|earnings|p&l|audit|clauses?|agreement|legal|lease|grant|tender|white ?paper|case study|blog post|seo|ad copy|tagline|slogan|subject lines?|brand\w*|lesson plan|syllabus|rubric|status update|action items|follow.up|out of office|google (?:sheets|docs)|sop|refund)\b'
        - '工作(?:总结|计划|安排)|甲方|乙方|协议|条款|推广|运营|年会|主持稿|发言稿|演讲稿|加薪|请假|离职|面试|考核|门店|财务|报销|对账|采购|库存|报价|商业|调研|教案|论文|公众号|新闻稿|制度|立项|复盘'
        - '邮件|周报|日报|月报|汇报|会议|纪要|合同|报表|简历|客户|供应商|招聘|绩效|述职|营销|文案|竞品|季度|预算|发票|公文|标书|员工|同事|销售|润色|ppt'
      weak:
        - '\b(?:draft|summari[sz]e|summary|report|document|translate|rewrite|outline|team|manager|boss|company|project|deadline|budget|policy|campaign|strategy|pricing|product|launch|analy[sz]e|analysis|schedule|notes|table|letter|announcement|professional|formal|survey|office|department|market|brief|reply|respond|politely|polite|tone|paragraph|update|discount|payment|finance|risks?|metrics|chart|sum|template|checklist|description|plan for|our)\b'
        - '总结|报告|方案|翻译|整理|表格|公司|团队|领导|老板|部门|项目|产品|通知|分析|策划|起草|市场|培训|计划|说明|要点|风险|数据|流程|活动|回复|工作'
    chat:
      strong:
        - '\b(?:recipes?|dinner|vacation|holiday|trip|movies?|novel|poem|joke|story|song|birthday|wedding|girlfriend|boyfriend|wife|husband|mom|mum|dad|kids?|dog|workout|diet|sleep|weather|horoscope|lonely|anxious|role-?play|cook\w*|bak(?:e|ing)|garden\w*|pets?|my (?:cat|ex|sink|car|son|daughter|sister|brother)|limerick|haiku|riddle|trivia|dreams?|let.s play|symptoms?|football|guitar|anime)\b'
        - '菜谱|旅游|旅行|电影|小说|笑话|故事|生日|女朋友|男朋友|孩子|减肥|失眠|天气|心情|聊聊|首诗'
      weak:
        - '\b(?:who (?:is|was|won)|history|recommend|feel|feeling|friend|favou?rite|weekend|fun)\b'
        - '推荐|历史|朋友|周末|好吃|好玩'

# Where no task_id is logged, a turn opens a task when it asks for something unrelated.
tasks:
  # It needs this many words that are not everyday ones.
  fewest_words: 3
  # And it shares under this much of them with so many of the person's turns before it.
  most_shared: 0.1
  turns_compared: 6
  # A slash command other than the last one opens a task too. But no turn does that reads as an
  # answer, a second thought, a question about the work in hand, or a later stage of it.
  carries_on:
    - '\A(?:(?:ok|okay|oh|well|hm+)\s)?(?:yes+|yea|yeah|yep|yup|no|nope|sure|right|agreed|exactly|proceed|continue|go ahead|sounds good|lets go|but|so|or|maybe|perhaps|instead|actually|alternatively|basically|always|never|only|not)\b'
    - '\A(?:i (?:think|thought|mean|meant|guess|like|prefer|am thinking)|make sure|ensure|(?:do|did|are|were|have) (?:you|we)|should|it|its|that|thats|they|these|those|one (?:last|more|small))\b'
    - '\A(?:\S+\s){0,7}(?:it|them|they|these|those|instead|you said|as well)\b'
    - '\A(?:\S+\s){0,11}(?:commit(?:s|ted)?|push(?:ed)?|merged?|prs?|pull request)\b'
    - '\A(?:好|对|對|是的|不是|不对|不對|但是|不过|不過|那就|继续|繼續|你觉得|你覺得)'

signals:
  confirmation:
    definition: >-
      The person says that the agent's result works or is right (cause `result`), or accepts what
      it proposes to do (cause `proposal`). A result that is hedged or in doubt has the cause
      `partial`. Only `result` can make a session a success. A bare "ok" or "thanks" confirms nothing.
    detector: nirboard.signals.detectors.confirmation:Confirmation
    version: 2
    threshold: 0.45
    rules:
      works:
        cause: result
        score: 0.9
        patterns:
          - '\b(?:works|worked|(?:is|are|its|thats|theyre|all|now|seems|appears)(?: to be)?(?: now| all| finally)? working) (?:now|again|fine|great|well|perfectly|correctly|properly|beautifully|nicely|flawlessly|like a charm|as (?:expected|intended))\b'
          - '^{filler}(?:{it}|the fix|your fix|that one|this one)(?:{is}| seems to be)? (?:(?:all|now|finally|actually|totally) )*(?:worked|working){end}'
          - '^{filler}(?:it|it all|everything|they|both|the fix|your fix|this time it) (?:(?:all|actually|totally) )*works?{end}'
          - '^{filler}(?:(?:it|that|this) (?:worked|works) (?:first (?:try|time)|this time|for me now)|(?:it|everything) (?:runs|builds|compiles|loads){end}|confirmed(?: working| fixed)?{end})'
          - '\bi can (?:now (?:see|open|log in|access)\b|(?:see|open|log in|access)\b.* now$)'
          - '^{filler}(?:the|your) (?:\w+ ){1,2}(?:works|worked|succeeded){end}'
          - '^{filler}(?:works|worked|working now|seems to work|(?:it|that) seems to work){end}'
          - '\b(?:now|finally) (?:it )?works\b'
          - '\b(?:loads|runs|renders|builds|compiles|displays|opens|saves|prints|shows up|ran|loaded|built|compiled) (?:(?:fine|correctly|properly|perfectly|cleanly|successfully)(?: now)?{end}|now{end})'
        unless: &of_something_else
          - '\b(?:before|previously|earlier|yesterday|used to|originally|already|only|locally|on my machine|in theory|how|the way|what works|old|other|manually|if|unless|sometimes|mostly|(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|\d ?[ap]m|either|except|for you|which|that (?:works|looks) \w+ \w+)\b'
      fixed:
        cause: result
        score: 0.9
        patterns:
          - '\b(?:that|this|it|you|your \w+) (?:(?:has|have|totally|finally|seems to have) )?(?:(?:fixed|solved|resolved) (?:it|that|the|my)\b|did the (?:trick|job)|did it{end}|nailed it|answers my question|answered my question)'
          - '(?:\b(?:{fault})|^{filler}(?:it|that|this|everything)){is} (?:now |all |finally )?(?:fixed|solved|resolved|sorted|gone){end}'
          - '\b(?:{fault}) (?:went away|disappeared|solved|fixed|resolved){end}'
          - '\b(?:is|are) (?:now |finally )?(?:fixed|resolved) now\b'
          - '^{filler}(?:solved|sorted|fixed now|all fixed|success|(?:that|this) helped|no more {fault}|no {fault} (?:now|anymore)){end}'
      checks_pass:
        cause: result
        score: 0.85
        patterns:
          - '^{filler}(?:all |the |all the )?(?:\w+ )?(?:tests?|checks|ci|build|pipeline|everything)(?: is| are)?(?: all| now)* (?:green|passing|passes|passed|pass|succeeded|succeeds)(?: on my (?:side|end))?{end}'
          - '^{filler}all green{end}'
      as_wanted:
        cause: result
        score: 0.8
        patterns:
          - '\b(?:exactly|just|precisely|thats|this is) what i (?:wanted|needed|need|was looking for|was after|asked for|had in mind)\b'
          - '^{filler}(?:the )?(?:numbers|figures|totals|results?|answer|output|formula|translation|summary)(?: all| now)? (?:(?:is|are) (?:now )?(?:correct|right|accurate)|match(?:es)?|adds? up|checks? out){end}'
      looks_right:
        cause: result
        score: 0.7
        patterns:
          - '\blgtm\b'
          - '\b(?:looks?|looking|reads|seems) {very}(?:{good}|well){end}'
          - '^{filler}(?:{it}){is} {very}(?:perfect|spot on|good to go|(?:{good}) now){end}'
          - '^{filler}(?:all good|all (?:is|was) well|spot on|good to go){end}'
        unless: *of_something_else
      agrees:
        cause: proposal
        score: 0.6
        patterns:
          - '\A{filler}(?:(?:thats|that is|youre) )?(?:correct|exactly|exactly right){end}'
          - '\A{filler}(?:thats right|(?:thats )?fine (?:by|with) me|that (?:would|will) be (?:{good})|makes sense){end}'
          - '\A(?:对|没错)\n|就是这个意思'
      answers_check:
        cause: result
        score: 0.8
        after: [check]
        patterns:
          - '\A(?:{agreed})(?:\n| )?(?:it (?:does|did|is))?{end}'
          - '\A(?:是的?|对的?|嗯嗯?)$'
      go_ahead:
        cause: proposal
        score: 0.75
        patterns:
          - '^{filler}(?:(?:{agreed}|please) )*(?:go ahead|go for it|do it|do that|do so|please do|make it so|lets do (?:it|that|this)|lets go(?: with (?:that|it|this))?|approved|agreed|i agree|i approve){end}'
          - '\b(?:sounds|sound) (?:{very}(?:{good}|reasonable)|like a (?:good )?plan)\b'
          - '\b(?:plan|approach|proposal|idea) (?:looks|is|seems) {very}(?:{good})\b'
          - '^{filler}(?:that |this )?works for me{end}'
          - '\A(?:{agreed})(?: |\n)(?:please|lets|go ahead|proceed|do|implement)\b'
          - '\b(?:go ahead|proceed) with (?:it|that|this|(?:the|your|that|this) (?:plan|approach|proposal|changes?|fix|implementation|suggestions?))\b'
      accepts:
        cause: proposal
        score: 0.65
        after: [proposal]
        patterns:
          - '\A(?:{agreed})\b'
          - '\A{filler}(?:please )?(?:proceed|go ahead)\b'
          - '\A(?:是的?|要|需要|可以|行|对的?|好的?|嗯)(?:$|吧)'
        unless:
          - '\A好的?$'
      works_zh:
        cause: result
        score: 0.9
        patterns:
          - '^(?:{zh_filler})*(?:可以|好|行|对|成|通|ok|成功|正常|搞定|能用|能跑|能?跑起来|显示出来|没问题)(?:了|啦){zh_end}'
          - '(?:解决|修复|修好|跑通|生效|搞定)(?:了|啦){zh_end}|问题(?:已经?)?解决{zh_end}|已经?(?:解决|生效|恢复正常){zh_end}'
          - '(?:测试|编译|构建|验证|运行|部署|用例)(?:都|全部?|已经?|也)*(?:通过|成功|过了){zh_end}'
          - '(?:可以|能够?)正常.{1,4}了{zh_end}|(?:显示|运行|工作|一切|功能)(?:都|已经?)?正常{zh_end}|正常了{zh_end}'
          - '(?:不|没有?)再?报错了|(?:就|正)是我(?:想要|要|需要)的|(?:结果|答案|数据)(?:是对的|正确|对上了)'
        unless:
          - '之前|以前|原来|本来|刚才还|昨天|^(?:好|行)了$'
      looks_right_zh:
        cause: result
        score: 0.7
        patterns:
          - '(?:看起来|看着|看上去|效果)(?:都|还|很|挺)?(?:不错|没问题|可以|很好|对了){zh_end}|符合(?:我的)?(?:预期|要求){zh_end}'
          - '^(?:{zh_filler})*这样就(?:可以|行|好|对)了'
      go_ahead_zh:
        cause: proposal
        score: 0.75
        patterns:
          - '就这么(?:办|做|改|定)|就这样(?:做|改)|按照?(?:你说的|你的|这个|这样|此|该).{0,4}(?:来|做|改|办|执行|实现|进行)'
          - '^(?:{zh_filler})*(?:我?同意|批准|开始吧|动手吧|做吧|改吧|执行吧|没问题$)|方案(?:可以|可行|没问题|不错)'
      that_works:
        cause: result
        score: 0.8
        patterns:
          - '^{filler}(?:that|this) (?:works)(?: (?:fine|great|well))?{end}'
    options:
      # A bare acknowledgement.
      veto: ['\A(?:ok|okay|k|thanks|thank you)\z']
      # Where no rule holds, the probability that it takes to call a confirmation a `result`.
      sure_of_result: 0.7
      # Rules whose words fit a plan as well as a result. They confirm a proposal when the agent
      # has proposed and reported nothing done, or when the same turn says to go ahead.
      ambiguous: [that_works, looks_right, looks_right_zh, as_wanted]
      # A result that holds only in part, or has not been tried, has the cause `partial`.
      reserved_by:
        - '^(?:but|although|however) (?:only|not|no|it|its|the|now|there\w*|when|that|this|my|some|you|still|i (?:get|got|see|still|cant|dont))\b|^(?:except|apart from|other than|however$)|\bthough$|\bonly (?:thing|problem|issue)\b'
        - '\b(?:havent|have not|didnt|not yet) (?:\w+ )?(?:tested|tried|test|try|checked|run it)\b|\b(?:let me|ill|i will) (?:test|try|check)\b'
        # It works because the person did the work, or only somewhere.
        - '\b(?:fixed|did|done|solved|patched|wrote|changed|sorted|redid|corrected|edited|figured) (?:\w+ ){0,5}(?:myself|ourselves|by hand|manually)\b|\b(?:i|we|ive|weve) (?:just |have |had to )?(?:revert(?:ed)?|undid|undone|rolled back|rewrote|rewritten)\b'
        - '\b(?:never ?mind|nvm|forget it)\b|\bbut (?:\w+ ){0,3}(?:red|fails?|failing|broken|broke|crashe?s)\b'
        - '我们?(?:自己|手动)(?:改|修|写|弄|搞|解决|处理)|我们?(?:已经)?(?:回滚|撤销|还原|重写)了|^算了'
        - '^(?:但是?|不过|可是|只是)|还没(?:测|试)|我(?:先|去|再)?(?:试试|测一下)'
    examples:
      fires:
        - {text: 'lgtm, ship it', cause: result}
        - {text: 'That did the trick, thanks.', cause: result}
        - {text: The export works fine now. Next up is the footer., cause: result}
        - {text: CI is green, cause: result}
        - {text: I tested it myself and it works, cause: result}
        - {text: Just what I needed, cause: result}
        - {text: 'Yes', reply: 'I changed the port. Does it work now?', cause: result}
        - {text: Looks good, reply: 'I''ve fixed the query. Want me to add a test?', cause: result}
        - {text: 这下跑通了, cause: result}
        - {text: 'It works now, but only when I reload twice', cause: partial}
        - {text: 'I patched the config myself and it works now', cause: partial}
        - {text: '我自己改好了，现在可以了', cause: partial}
        - {text: Looks good, reply: 'I would split the module in two. Shall I start?', cause: proposal}
        - {text: That works, reply: 'I suggest that we meet on Friday.', cause: proposal}
        - {text: 'Looks good, go ahead', cause: proposal}
        - {text: Go ahead, cause: proposal}
        - {text: 'Yes', reply: 'Shall I rename the column?', cause: proposal}
        - {text: 就按你说的改, cause: proposal}
      silent:
        - ok
        - Thanks!
        - Does it work now?
        - Make sure it works correctly on Windows
        - If the page looks good, we can stop
        - Nothing works now
        - It worked fine before your change
        - Explain how it works
        - I doubt that fixed it
        - 'Expected: the page loads correctly'
        - Close the ones that are resolved
        - Go ahead and add a footer
        - The toast should read "that fixed it"
        - "> works now\nwho wrote this comment"
        - {text: 'Yes', reply: 'Are you on Linux?'}
        - 现在可以了吗
        - 好的

  adoption:
    definition: >-
      The person takes the work up: asks to commit, merge, ship or send it, or says that they have.
    detector: nirboard.signals.detectors.adoption:Adoption
    version: 2
    rules:
      commit:
        score: 0.85
        despite: [question]
        patterns:
          - '^{please}(?:(?:stage|add|squash|git add) and )?(?:git )?(?:commit|push|merge)(?: (?:{work}))?(?: up| in)?(?:{end}| (?:and|then|&) (?:push|merge|open|create|make|move|continue|deploy|tag)\b| (?:to|into) (?:main|master|origin|github|the remote|the repo|develop|prod)| with (?:a|the|an) (?:\w+ )*message)'
          - '^{please}(?:open|create|raise|submit|make|put up|do) (?:a|the) (?:new |draft )?(?:pr|pull request|merge request|commit)(?:{end}| (?:for|with|from|against|off|on|to|into) | and )'
          - '^{please}(?:{and_then})?(?:git )?commit(?: ?[/+&] ?| )(?:{work}|all|every|the|to|on|in|into|now|first|as|with|and|then|but|push|directly|both|_name_|\d)\b'
          - '^{please}(?:{and_then})?(?:git )?push (?:(?:{work}|both|directly|now) )?(?:now|both|directly|and|\+|to (?:the )?(?:_name_|origin|remote|main|master|dev|pr|github|gitlab|upstream))(?: |/|$)'
          - '^{please}(?:{and_then})?(?:(?:squash|review and) )?merge (?:(?:it|this|that) )?(?:now|in|locally|and|both|(?:the )?prs?|#?\d+)\b'
          - '^{please}(?:{and_then})?(?:open|create|raise|submit|make|put up) (?:an? |the )?(?:new |draft )?(?:prs?|pull requests?|merge requests?)\b'
          - '^{please}{and_then}(?:commit|push)(?: (?:{work}))?{end}'
          - '^{please}commit and push\b|^{please}take .{1,40} and (?:open|create|make) a (?:pr|pull request)\b'
        unless: &not_yet
          - '\b(?:later|tomorrow|after|when|once|if|before|yet|wip|so i can|to (?:test|see|check|try|debug))\b'
          - '\bmerge (?:them|these|everything|all|the (?:\w+ )?(?:files?|code))|\bpush \w+ (?:up|in)$|\bcommit to (?:a|an|using|this|that|it)\b|\b(?:pr|pull request) (?:template|description|review|title)'
          - '之前|以后|之后|稍后|明天|试试|的话'
      ship:
        score: 0.85
        despite: [question]
        patterns:
          - '^{please}(?:ship|land|publish|release|deploy|submit|send|post)(?: (?:it|this|that|them|the (?:e?mail|draft|reply|letter|report|post|invite)))(?: out| off)?(?:{end}| as is| to (?:prod|production|the|him|her|them|my|everyone))'
        unless: *not_yet
      release:
        score: 0.75
        patterns:
          - '^{please}(?:(?:cut|tag|do|create|publish) (?:a|the) (?:\w+ )?release{end}|release (?:version |v)?\d)|\A/(?:release|pr|create-pr)\b| /commit\b'
        unless: *not_yet
      taken_up:
        score: 0.75
        patterns:
          - '^{filler}(?:(?:i|ive|i have|we|weve) )(?:just )?(?:merged|shipped|published|committed|sent|submitted) (?:it|this|that|the pr)(?: out| off)?{end}'
          - '^{filler}(?:i|ive|i have|we|weve) (?:just )?(?:merged|pushed) (?:\w+ ){0,4}(?:in)?to (?:main|master|prod|production)\b'
          - '^{filler}(?:(?:{it}|we){is} )?(?:ready|good) to (?:merge|ship|commit|send|publish){end}'
          - '^{filler}(?:(?:i|ive|i have|we|weve) (?:just |already )?merged\b|(?:(?:the |this )?(?:pr ?#?\d*|branch|one)|this|it|its|both)(?: is| was| ha[sd] been)? merged{end}|merged (?:it|both|the prs?|now)\b)'
          - '^{filler}(?:merged|shipped|sent it|committed and pushed|merging|shipping it|sending it){end}'
          - '\b(?:ill|i will|im going to) (?:use|send|merge|ship|publish|go with) (?:it|this|that)(?: version| draft)?(?: as is| out| to (?:my|the|our) \w+)?{end}'
      accepts_offer:
        score: 0.75
        after: [offer_to_ship]
        patterns:
          - '\A{filler}(?:{agreed}|go ahead|please do|do it|proceed)(?:[ \n](?:please|go ahead|do it))?{end}'
          - '\A(?:是的?|好的?|可以|要|行)$'
      commit_zh:
        score: 0.85
        patterns:
          - '^{zh_please} ?(?:把.{1,8})?(?:提交|推送|合并(?:吧|代码|分支|到 ?(?:main|master|主干))|合入|发布|上线|commit|push) ?(?:一下|代码|改动|修改|并推送|上去|到 ?(?:main|master|主分支|主干|远程|github|仓库))*{zh_end}'
          - '^{zh_please}(?:提交|递交|推送|发布|更新|同步)+到 ?(?:github|gitlab|gitee|npm|远程)'
          - '^{zh_please}(?:把.{1,8})?(?:发出去|发给[他她]们?|发送吧|发吧|这样发|(?:提|开|创建)一?个? ?pr|用这一?[版稿]){zh_end}'
        unless: *not_yet
    options:
      # Work that is ordered first, or a request for a copy.
      veto:
        - '^{please}(?:fix|change|add|remove|update|rewrite|implement|refactor|rename|make (?:it|the)|shorten|correct|revert|undo)\b(?s:.*)^{please}(?:commit|push|merge|ship|send|deploy|publish|open|create)\b'
        - '\bsend \w+ (?:to me|again)\b'
        - '\A(?:{agreed})\n(?:and )?then\b'
        - '(?:修复|修改|改成|加上|删掉|改完).*\n?(?:然后|再|并)(?:提交|推送|合并|发)'
    examples:
      fires:
        - lgtm, ship it
        - Commit these changes and open a PR
        - Can you push this to main?
        - Great, send it to the client.
        - I'll use this version
        - {text: Yes please, reply: 'All tests pass. Want me to commit this?'}
        - 可以,提交吧
        - Please commit and push the billing changes
        - Open a PR off of develop
        - We merged the branch into main
        - 同步到 GitLab
        - Create a new branch and commit
        - commit everything to main
        - PR merged
        - {text: 'yes', reply: 'Shall I commit the two files and open a PR?'}
      silent:
        - Don't commit yet
        - If the tests pass, merge it
        - Fix the typo, then commit
        - Did you push it?
        - Ready to merge?
        - Merge the two functions
        - Push the button further left
        - Send it to me as a table
        - The commit message is in the ticket
        - When the checks are green, merge it
        - Merge them into one table
        - Let's commit to a single design
        - Create a PR template
        - {text: 'yes', reply: 'Shall I commit now or add the tests first?'}
        - 先不要提交

  praise:
    definition: >-
      The person judges the agent's work to be good, beyond accepting it. Thanks and other
      courtesies are not praise.
    detector: nirboard.signals.detectors.praise:Praise
    version: 2
    threshold: 0.4
    rules:
      well_done:
        score: 0.9
        patterns:
          - '\b(?:good|{superb}|solid|clever|smart) (?:job|work|catch|find|call|stuff|thinking|idea|point|explanation|answer|summary|analysis|suggestion){end}'
          - '\byou(?:ve)? (?:did|done) an? {very}(?:good|{superb}) job\b|\b(?:really|very) (?:clear|good|helpful|thorough) (?:explanation|answer|summary|write-?up)'
          - '\b(?:well|nicely|beautifully) (?:done|put|written|explained|spotted)\b'
          - '\b(?:you rock|nailed it|kudos|bravo|life ?saver|you saved (?:me|my)|youre (?:a genius|a star|a legend|the best|{superb}))\b'
      exclaims:
        score: 0.8
        patterns:
          - '^{filler}{very}(?:{superb}|genius|love it|very good|very cool|so good)(?: one)?{end}'
          - '\A(?:ok |okay )?(?:{superb}) (?:now|thanks|thank you|lets|that|it|can)\b'
          - '[👏🎉😍🔥💯🙌]'
      admires:
        score: 0.8
        patterns:
          - '\b(?:{it}){is} {very}(?:an? )?(?:{superb}|clever|elegant|genius)(?: \w+)?{end}'
          - '\b(?:looks?|looking|works|worked|working|reads|sounds) {very}(?:{superb}|beautifully|perfectly|flawlessly|like a charm)\b'
          - '\b(?:very|really|super|so|extremely|incredibly) (?:helpful|useful|clear|impressed){end}'
          - '^{filler}(?:i )?(?:(?:really|absolutely) )?(?:love|really like) (?:it|this|that|the|how|what)\b'
          - '^{filler}(?:{it}){is} (?:so )?(?:much|way|a lot) better\b|^{filler}(?:much|way) better{end}'
      admires_zh:
        score: 0.8
        patterns:
          - '[棒好]极了|太(?:棒|好|强|赞|厉害|牛|给力)[了啦]|(?:很|非常|真|超|挺|特别)(?:棒|赞|厉害|不错|给力|满意|有帮助|专业)|[干做写改][得的](?:很|真|非常)?(?:好|漂亮|不错|棒)'
          - '^(?:{zh_filler})*(?:很好|非常好|挺好|真好|不错|完美|漂亮|厉害|优秀|牛|牛逼|赞|棒|666+|好多了){zh_end}|(?:效果|整体|看起来)(?:很好|不错)|帮了?大忙|好样的'
    options:
      # "Great, it crashes": an opening exclamation before one of these is no praise.
      veto:
        - '\A{filler}\w+\n(?:now |so |and )*(?:(?:it|the \w+|everything)(?:s| is)? (?:crash|broke|fail)|you(?:ve| just)? (?:broke|deleted|ruined)|nothing works|another (?:error|bug))'
        - '\bthanks for (?:\w+ )?(?:wiping|deleting|breaking|ruining|wasting|nothing)\b'
        - '\A.{1,4}\n.*(?:又|全|更)(?:报错|崩|坏|挂)'
    examples:
      fires:
        - Good catch!
        - Brilliant. Now the sidebar.
        - This is really helpful
        - I love the second paragraph
        - 写得真好
      silent:
        - Thank you
        - Looks good
        - Great, now it crashes on start
        - It would be great to have a dark theme
        - That's not great
        - Write a perfect hash function
        - Is this a good idea?
        - 辛苦了

  complaint:
    definition: >-
      The person says, however calmly, that what the agent delivered fails or is poor, or is
      unhappy with its conduct. Pasted output with no words of their own is a complaint only if it
      is an error, and answers a report that the work is done.
    detector: nirboard.signals.detectors.complaint:Complaint
    version: 3
    threshold: 0.5
    rules:
      persists:
        score: 0.9
        patterns:
          - '\bstill (?:(?:is|are|does|do) )?(?:{does_not}|no|nothing|{poor}|fail\w*|crash\w*|hang\w*|missing|empty|blank|stuck|slow|too|off|there|happen\w*|the same|(?:get|getting|see|seeing|gives?|giving|throws?|throwing|shows|showing|says|has|having)\b|an? (?:{fault})|{fault})\b'
          - '^{filler}(?:(?:i get|im getting|getting|its) )?(?:the )?(?:exact )?same (?:{fault}|thing|result){end}|\bsame (?:{fault})\b'
          - '\b(?:{fault}) (?:persists?|remains?|is back|came back)\b|\b(?:broke|broken|failed|fails|failing|crashed|wrong) again\b'
          - '\b(?:nothing (?:changed|happens|happened|works|shows|has changed)|no (?:luck|effect|difference|improvement)|^no change$)'
        unless:
          - '\bstill (?:{does_not}) (?:sure|decided|know|want|need)'
      fails:
        score: 0.8
        patterns:
          - '\b(?:{does_not})(?: (?:seem to|appear to|even|really|actually|quite|always|be|being|get|getting))* (?:{function})(?:e|ed|ing|s)?\b'
          - '\b(?:didnt|did not|doesnt|does not|dont|hasnt|has not) (?:fix|help|solve|change|do anything|add up|exist|make (?:any )?sense|look (?:right|good|correct)|answer)'
          - '\b(?:crashes|crashed|freezes|froze|hangs|fails|failed|errored|errors out|broke|does nothing|(?:tests|checks) fail|is throwing|its throwing|stopped working|times out|timed out|disappeared|(?:is|are|its|keeps?) (?:now )?(?:failing|crashing|hanging|freezing|stuck))\b'
          - '\b(?:i|we) (?:still )?(?:cant|cannot|can not|dont|do not|no longer|can no longer) (?:see|find|click|open|log ?in|access|scroll)\b'
          - '\b(?:im|i am|were) not (?:seeing|getting|able to)\b|\bi (?:get|got|see|saw) (?:no|nothing)\b|\bthere(?:s| is) nothing (?:in|on|there)\b'
          - '^but (?:now (?:it|its|the|there|theres|i cant|i get|we are|were)|it (?:isnt|is not|doesnt|didnt)$)|\bwe (?:lost|broke)\b'
        unless: &an_order_or_a_case
          - '^{please}(?:do not|dont|never|no need|not)\b(?: \w+e?)? (?:the|it|this|that|any\w*|a|an|them|_name_)\b'
          - '^{please}(?:do not|dont|never)\b|^{order}|\b(?:any|no) (?:more )?(?:{fault})'
          - '\b(?:i|we|you) (?:do not|dont|wont|will not|havent|have not|didnt|did not|never) (?:{function})|\bbroke (?:down|up)\b|\b(?:should|shouldnt|must|would|that are|that have|which are|when(?:ever)? (?:a|an|the))\b'
      new_error:
        score: 0.8
        patterns:
          - '\b(?:get|got|getting|see|seeing|saw|hit|hitting|gives?|gave|throws?|threw|throwing|receiv\w+|ran into|running into|theres|there (?:is|are))(?: me)?(?: (?:an?|this|these|the|some|another|new|following|more|lots of|a lot of|a few|several))*(?: [\w-]+)? (?:{fault})\b'
          - '^{filler}(?:now )?(?:(?:i|im) (?:now )?(?:get|got|getting)|it (?:now )?(?:says|throws|gives))(?: this| the following)?\n_paste_'
          - '^{filler}(?:another|new|more) (?:{fault})\b|\bwe(?:ve)? (?:have|got|have got) an? (?:[\w-]+ ){0,3}(?:{fault})\b'
        unless:
          - '^{order}|\b(?:no|github|open|any)\b (?:[\w-]+ )?(?:{fault})|^{please}(?:get|see|give|throw)\b'
      poor:
        score: 0.75
        patterns:
          - '\b(?:is|are|was|were|its|thats|theyre|looks?|seems?|sounds?|reads|feels|got|gets) (?:(?:{very})|(?:now|still|completely|even|kind of|kinda|a bit|a little|also) )*(?:{poor})\b'
          - '\b(?:is|are|its|thats|looks?|sounds?|feels) (?:now |way |far |much )*too \w+'
          - '\b(?:is|are) (?:now |completely )?(?:missing|blank|cut off|overlapping|duplicated)\b|\b(?:looks|seems) off\b|\b(?:is|are) (?:(?:all|way|still|a bit|a little|slightly) )?off(?: by .*)?$'
          - '\b(?:is not|isnt|its not|thats not|are not|arent) (?:{very})(?:good|great|helpful|useful|right|correct|accurate|visible|aligned|centered)\b'
          - '^{filler}(?:{very})(?:{poor}|(?:thats )?(?:not|no) (?:good|helpful)|too (?:many|much) \w+|too \w+)(?: at all| though)?{end}|\b(?:makes no sense|made it worse|(?:this|it|that) sucks|i (?:dont|do not) like|i hate)\b|👎'
        unless:
          - '^{order}|\b(?:flags?|mode|toggle|switch|setting|option|vpn|feature|it|we) (?:is|are) off$|\bwe are missing|\btoo (?:bad|early|late)\b|\bi (?:was|am) \w+|\bwhat(?:s| is| was) (?:wrong|missing)\b'
      conduct:
        score: 0.85
        despite: [question]
        patterns:
          - '\byou(?:ve| have)? (?:(?:just|still|completely|also|totally) )?(?:broke|broken|forgot|forgotten|missed|skipped|ignored|ruined|messed|screwed|lied|hallucinated|made (?:that|this|it) up|left out|keep \w+ing|never|didnt|did not|havent|failed to)\b'
          - '\byou(?:re| are) (?:not (?:listening|following|helping)|ignoring|hallucinating|going in circles|making (?:things|stuff) up|useless)'
          - '\bwhy (?:did|didnt|would|are|arent|do) you (?:keep|not|still|delete|remove|change|ignore|touch|skip|get rid|do that)|\byou were (?:told|asked)\b|\b(?:tired|sick) of\b|\bnot what i asked\b|\bhow many times (?:do|have|must) i\b|\bi (?:already|just) (?:told you|said|asked)|\bi told you\b'
          - '\b(?:wtf|what the (?:hell|fuck|heck)|ffs|ugh+|are you (?:kidding|serious|stupid|even)|waste of (?:my )?time|(?:so|very|really|is|im) (?:frustrat|annoy|disappoint)\w+)\b'
          - '\bwhy (?:is|does|are|do) .{1,40}\b(?:still|not work\w*|broken|failing|so (?:slow|long))\b|\bwhere did (?:my|the) .{1,30} go\b|^stop apologi'
      persists_zh:
        score: 0.9
        despite: [question]
        patterns:
          - '(?:还是|仍然|依然|依旧|仍旧|仍)(?:会|有|是|在)?(?:不|没|无法|报错|失败|错|一样|老样子|有问题|同样|存在|这样|空|很慢|太)|还是报|越改越|又(?:报错|出错|错了|失败|崩|坏|挂|不行|出问题)'
          - '(?:同样|一样|相同)的(?:错误|问题|报错)|没有?(?:任何|什么)?(?:变化|效果|反应|改善|区别)|问题(?:依旧|还在)'
        unless:
          - '是.+还是|有没有'
      fails_zh:
        score: 0.8
        patterns:
          - '不行|不好使|不能用|用不了|不起作用|不生效|不工作|不显示|不正常|不正确|不完整|不准确|打不开|跑不(?:起来|通|了)|连不上|看不到|点不了|加载不出|显示不(?:出|全|了)'
          - '没有?(?:生效|解决|显示|成功|修好|改好|对齐|居中)|无法(?:正常|运行|启动|打开|显示|加载|访问|使用|点击|登录|连接)'
          - '报错|报.{1,6}错|看不(?:出|清)|乱了|(?:现在的)问题是|出错了|失败了|崩溃?了|卡死|卡住|闪退|白屏|^没用|(?:页面|一片|是)空白|乱码|错位|不见了|消失了|有问题|有 ?bug|出现了?.{0,6}(?:错误|问题|异常)'
        unless:
          - '不再?报错|没有?再?报错|没有问题|报错(?:时|的时候|信息|提示|处理)|的话'
      poor_zh:
        score: 0.8
        patterns:
          - '太(?:差|烂|丑|慢|乱|长|啰嗦|生硬|离谱)|很(?:差|烂|丑|乱|奇怪|糟)|难看|不好看|垃圾|糟糕|更差|不满意|失望|无语|离谱|胡说|瞎(?:编|改|写)|答非所问|乱七八糟|什么(?:玩意|鬼)|浪费时间|[算写搞弄]错了|是错的'
      conduct_zh:
        score: 0.85
        despite: [question]
        patterns:
          - '你(?:又|到底|怎么|为什么|根本|压根|并?没有?|漏|忘)|说了(?:多少|几|好几)[遍次]|[改弄搞]坏了|听不懂|谁让你|怎么(?:全|都|又)变'
        unless:
          - '你(?:怎么看|怎么理解|为什么(?:选|推荐|觉得|认为))'
    options:
      pasted_error_score: 0.7
      veto:
        # A bare order to commit.
        - &only_adopts '\A(?:{please}(?:git )?(?:commit|push|merge|and|then|&|\+)(?: (?:{work}|please))?[ \n]?)+\z'
        # Whose fault it was, by the person's own account.
        - '\b(?:my (?:bad|fault|mistake)|(?:was|problem|issue|mistake) on my (?:end|side)|not your fault|never ?mind|nvm|false alarm)\b'
        - '我的(?:错|问题|锅)$|是我.{0,3}错了|不怪你'
    examples:
      fires:
        - Same error.
        - The chart still doesn't load
        - "now I get this:\nTypeError: x is undefined"
        - You forgot the second table
        - Why did you delete my notes?
        - The tone is way too formal
        - The header is fixed but the totals are wrong
        - {text: "TypeError: x is undefined\n    at run (main.js:4:1)", reply: I've fixed the import.}
        - 'src/cart.py:40 this still crashes on an empty basket'
        - '[Image #1] nothing happens when I press it'
        - 畫面還是沒有反應
        - 还是打不开
        - 你又漏了一个字段
      silent:
        - Show a message if the upload fails
        - Don't run the migration
        - {text: 'TypeError: x is undefined', reply: 'What does the console say?'}
        - commit
        - /commit
        - commit and push
        - Add a test for failed payments
        - I don't see any errors
        - "ERROR worker crashed\n    at run (main.js:4:1)"
        - It failed, but that was my fault
        - Name the test "still broken"
        - 如果报错就重试

  correction:
    definition: >-
      The person rejects what the agent did, said or assumed, and says or implies what is right.
      It includes "undo" and "stop", but not a new request, a tweak, or "no" to a question.
    detector: nirboard.signals.detectors.correction:Correction
    version: 3
    threshold: 0.5
    rules:
      misread:
        score: 0.9
        patterns:
          - '\b(?:not|isnt|wasnt) (?:quite |really |exactly |at all )?what i (?:asked|meant|mean|want|wanted|said|need|needed|was|had in mind|expected)'
          - '\b(?:i meant|what i meant|i was (?:talking|asking) about|i was referring to|i (?:said (?:to|no|not|dont|only|use|keep|the|that|it|i|_name_)|asked for|asked you (?:to|not|for))|i told you|you misunderst\w+|you misread|i (?:didnt|did not|never) (?:ask|say|mean|want|tell))\b'
          - '\b(?:thats|that is|this is|youre|you are) (?:wrong|incorrect|mistaken|not (?:right|correct|true|it|how|the|quite))\b'
          - '(?:^|\b(?:thats|is|in|using|used|edited|changed|picked|at) the )wrong \w+|^wrong$|^not quite\b|^{filler}i said \w|\Acorrection$'
          - '\byou (?:shouldnt|should not|werent supposed to|were supposed to|should have)\b'
      undo:
        score: 0.85
        despite: [question]
        patterns:
          - '^{please}(?:undo|revert|roll ?back)\b'
          - '^{please}(?:(?:put|change|switch|set|move|roll|bring) (?:it|that|this|them|the \w+(?: \w+)?) back|go back to (?:the (?:previous|old|original|last|first)|how|what)|restore (?:it|that|the (?:previous|old|original))|start over|redo (?:it|this|that))\b'
          - '\b(?:lets|i want to|id like to) go back to\b'
          - '\A(?:(?:no|wait|ok|please)[ \n])*stop(?:$| (?:doing|changing|adding|using|trying|making|editing|asking|that|it)\b)'
      undone:
        score: 0.85
        patterns:
          - '\b(?:i|ive|i have|i had to) (?:just )?(?:revert(?:ed)?|undid|undo|undone|roll(?:ed)? back|discarded|backed out|threw away) (?:all (?:of )?)?(?:your|that|those|it|the (?:last )?(?:changes?|edits?|commit))\b'
          - '\A/(?:undo|revert|rewind)\b|\A(?:! ?)?git (?:restore|revert|reset --hard)\b|我(?:已经)?把?.{0,8}(?:撤销|回滚|还原)了'
      says_no:
        score: 0.8
        not_after: [question]
        patterns:
          - '\A(?:(?:wait|um+|hm+|actually|sorry)[ \n])*(?:no+|nope|nah)(?:\n\S| (?:no|i|use|dont|do not|the|that|thats|it|its|not|you|we|just|keep|man|dude)\b)'
        unless:
          - '\n(?:thanks|thank you|thats (?:all|fine|ok)|its (?:fine|ok)|worries|problem)'
      redirects:
        score: 0.85
        patterns:
          - '\A(?:no+|nope|nah)[ \n](?s:.{0,200})\b(?:instead|rather than)\b'
      instead:
        score: 0.65
        despite: [question]
        not_after: [question]
        patterns:
          - '^{please}(?:use|do|make|put|keep|call|write|go with|try)\b.*\binstead\b'
          - '^{filler}(?:rather than|instead of)\b'
          - '\b(?:i|we) (?:dont|do not) want (?:this|that|those|these)\b|\bi thought (?:we|you|i said)\b'
          - '\b(?:was|is) (?:intentional|on purpose|backwards|the wrong way (?:a)?round)\b'
          - '^{filler}not (?:that|this|those|like that|the \w+)(?: one| file| way)?$'
          - '^{please}(?:dont|do not) (?:use|touch|(?:do|delete|remove|change) (?:that|this|it))\b|^{please}leave .{1,30} alone\b'
        unless:
          - '\bnot (?:sure|yet|now|bad|really|necessarily|urgent|working|a (?:big|problem))\b'
      contrast:
        score: 0.6
        despite: [condition]
        not_after: [question]
        patterns:
          - '\A(?:.*\n){1,3}not (?:(?:the|a|an|in|on|to|for|that|this) .{1,20}|[\w-]+)$'
          - '\A(?:.*\n)?{filler}(?:it|that|this|that \w+) should (?:say|be called|have been)\b'
          - '\A(?:.*\n)?应该是'
        unless:
          - '\bif\b|^{order}|\bnot (?:sure|yet|now|bad|really|necessarily|urgent|working|a (?:big|problem))\b|吧$'
      misread_zh:
        score: 0.9
        patterns:
          - '我(?:说|要|指|问|想要)的(?:不)?是|我的意思是|我是说|不是我(?:想要|要|说)的|理解(?:错|有误|反)|误解|我没有?(?:让|叫|说|要求)|我(?:都|已经)?说[了过]|说了.{1,3}[遍次]|谁让你'
          - '^(?:不对|错了|不是|不不+)(?:$|[啊吧呀的])|不是(?:这样|这个|那个|这里|让你)|[改搞弄放]错|[搞弄写]反了'
          - '不是.{1,20}\n?而?是|而不是|\n不是.{1,10}$'
        unless:
          - 是不是
      undo_zh:
        score: 0.85
        patterns:
          - '^{zh_please}(?:撤销|撤回|回滚|回退|还原|恢复(?:到|成|原))|[改换变]回(?:去|来|原|之前)|^(?:停|停下|停止|先停|重来){zh_end}|^(?:别|不要)(?:再|用|改|动)|^不用.{0,12}[加改写]'
        unless:
          - '功能|按钮'
    options:
      veto:
        - *only_adopts
        # The person takes back their own words.
        - '\b(?:my (?:bad|fault|mistake|typo)|i changed my mind|i misspoke|i mistyped|on second thoughts?)\b'
        - '我[说打写]错了|我改主意'
        # Or only closes the conversation.
        - '\A(?:no+|nope|nah)[ \n](?:thats (?:all|it|everything)|nothing (?:else|more)|im (?:good|done|all set))(?: for (?:now|today))?(?:[ \n](?:thanks|thank you|thx|cheers))?\z'
    examples:
      fires:
        - no, use pytest instead
        - {text: 'No, use pytest instead', reply: 'Shall I go on with unittest?'}
        - I meant the 2024 budget
        - Tabs, not spaces
        - Can you revert that?
        - Wrong branch
        - I reverted your last edit
        - /undo
        - Stop changing the tests
        - 我要的是按月汇总
        - 改回去
      silent:
        - no that's all, thanks
        - {text: 'No, I am on Windows', reply: 'Are you on Linux?'}
        - No, thanks
        - No problem
        - Oh no, my laptop is about to die
        - "Build this:\n# Plan\nUse a queue instead of polling"
        - Add an undo button
        - Stop the server
        - Make it a little shorter
        - My bad, I meant Tuesday
        - If it breaks, revert it
        - 加一个撤销按钮

  shell_error:
    definition: >-
      A shell command did not reach a good result, whatever its exit code. The cause is `model` if
      the command itself was wrong, `user` if a person declined or stopped it, and `environment` if
      the machine or network was at fault. A red test, lint or build has no cause, and neither has
      a failure that nothing explains. A look for something that is not there is no failure. Only
      `model` counts against a model.
    detector: nirboard.signals.detectors.shell_error:ShellError
    version: 4
    # Messages, matched against the output as printed. Where several stand, the highest score
    # decides: an error inside a red test is the test's, and a dead network explains a lost file.
    rules:
      declined: &declined
        cause: user
        score: 0.99
        patterns:
          - '(?i)\A\W*(?:(?:error|tool_use_error)\W+)?(?:the )?user (?:doesn.t want to|does not want to|(?:has )?(?:rejected|denied|declined|cancell?ed|aborted|refused|skipped|interrupted)|chose not to|did not approve)'
          - '(?i)\A\W*(?:[\w()"{}]+:? ){0,8}\W*(?:rejected|denied|declined|cancell?ed|aborted|interrupted|stopped|skipped) by (?:the )?user'
          - '\A\W*(?:\w+\W+)?Permission for this tool use was denied\. .{0,200}The user (?:said|declined)'
          - '(?:^\[Request interrupted by user.*\]|^(?:<error>)?Command was aborted before completion.*)\s*\z'
          - '\A\W*用户(?:已)?(?:拒绝|取消|中断)'
      harness_time_limit:
        cause: environment
        score: 0.98
        patterns:
          - '(?i)\A\W*(?:error\W+)?(?:the )?(?:command|execution|process|tool call) (?:has |was )?(?:timed out|exceeded .*time)'
          - '(?i)^\W*command timed out.*\s*\z'
      harness_policy: &harness_policy
        cause: environment
        score: 0.98
        patterns:
          - '(?i)\A\W*(?:\w+:? ){0,5}(?:(?:blocked|denied|rejected) by (?:\w+ )?(?:policy|sandbox|hook)|failed in sandbox|sandbox denied)'
          - '\Aexec_command failed for .*This action was rejected due to'
          - '(?is)\A\W*(?:\w+\W+)?permission (?:to use|for this) .*(?:denied|rejected|not settled)'
          - '\A\W*(?:\w+\W+)?(?:Claude requested permissions to |Hook PreToolUse:\S+ denied|PreToolUse:\S+ hook (?:blocking )?error|This command requires approval)'
      malformed_call:
        cause: model
        score: 0.98
        patterns:
          - '(?i)\A\W*(?:tool_use_error\W+)?(?:malformed command|InputValidationError|failed to parse function arguments)'

      no_tests:
        cause: model
        score: 0.96
        patterns:
          - '^No tests? (?:files )?found, exiting|^pattern \S+: (?:lstat|directory prefix) '
      red_tests:
        score: 0.95
        patterns:
          - '^[=\s]*(?:\d+ \w+, )*[1-9]\d* (?:failed|errors?)(?:, \d+ \w+)*(?: in [\d.]+s|\s*$)|^FAILED (?:\S+::|\((?:failures|errors)=)'
          - '^\s*(?:--- FAIL:|FAIL(?:\s|$))|^test result: FAILED|^not ok \d|^# fail [1-9]'
          - '^\s*(?:Tests?|Test Suites|Test Files):?\s+(?:\d+ \w+, )*[1-9]\d* failed|^\s*[1-9]\d* (?:failing\b|fail$)'
          - '\b\d+ (?:examples?|tests?|runs|assertions), [1-9]\d* failures?|Tests run: \d+, Failures: [1-9]|\d+ tests completed, \d+ failed|^Failed! +- Failed'
          - '^(?:E +)?AssertionError\b'
      red_build:
        score: 0.94
        patterns:
          - '^\S+?(?::\d+(?::\d+)?:|\(\d+,\d+\):|:\d+:\d+ -) (?:fatal )?error\b|^\S+\.go:\d+:\d+: |^\S+:\d+:\d+: [A-Z]+\d+ '
          - '^error(?:\[E\d+\]|: could not compile)|^Found [1-9]\d* errors?\b|^✖ \d+ problems? \([1-9]|^Failed to compile'
          - '^Would reformat|\d+ files? would be reformatted|Code style issues found|^[1-9]\d* issues?:|COMPILATION ERROR'
        unless:
          - 'dial tcp|, 0 remaining'

      network: &network
        cause: environment
        score: 0.9
        patterns:
          - '(?i)could(?: not|n.t) (?:resolve (?:host|proxy)|connect to)|temporary failure (?:in name resolution|resolving)|name or service not known|no such host|nodename nor servname|unable to resolve host'
          - '(?i)network is unreachable|no route to host|connection (?:was )?(?:refused|reset|timed out|broken|aborted|closed by)|proxy ?error|remote end hung up|empty reply from server|(?:operation|read|handshake) timed out|i/o timeout|failed to connect to|dial tcp|certificate verify failed|ssl certificate problem|max retries exceeded|check your internet connection|error sending request for url'
          - '\b(?:ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|ENETUNREACH)\b|无法解析|连接超时|拒绝连接|网络不可达'
      service: &service
        cause: environment
        score: 0.9
        patterns:
          - '(?i)cannot connect to the docker daemon|is the (?:server|\w+ daemon) running|can.t connect to .*server|connection to (?:the )?server .* (?:was refused|failed)|address already in use|EADDRINUSE|port is already allocated'
          - '(?i)service unavailable|bad gateway|gateway time-?out|too ?many ?requests|rate limit (?:exceeded|reached)|(?:returned error:|HTTP(?: error)?) (?:429|5\d\d)\b|could not get lock|database is locked|index\.lock.: File exists|could not lock config file .*File exists'
      resources: &resources
        cause: environment
        score: 0.9
        patterns:
          - '(?i)no space left on device|disk quota exceeded|read-only file system|no usable temporary directory|temporary directory could not be created|input/output error|cannot allocate memory|out of memory|too many open files|resource (?:busy|temporarily unavailable)'
          - '\b(?:ENOSPC|EROFS|ENOMEM|MemoryError)\b|^Killed(?:: 9)?$|\d Killed  |设备上没有空间|只读文件系统'
      access: &access
        cause: environment
        score: 0.89
        patterns:
          - '(?i)permission denied|operation not permitted|access (?:is )?denied|authentication (?:failed|required)|password is required|terminal is required|not in the sudoers|could not read username|host key verification failed|are you root|must be (?:run as )?root'
          - '(?i)unable to locate credentials|(?:bad|invalid) credentials|token (?:has |is )?expired|ExpiredToken|AccessDenied|not logged in|auth login|401 unauthorized|403 forbidden|(?:returned error:|HTTP(?: error)?) 40[13]\b|protected branch|hook declined|permission to \S+ denied|externally-managed-environment|please tell me who you are'
          - '(?i)must be logged in|\(unauthorized\)|\(forbidden\)|unauthorized: |InvalidAccessKeyId|InvalidClientTokenId|SignatureDoesNotMatch|invalid (?:api key|token)|no (?:valid )?credential|have an active account|(?:please|must) (?:run .{0,20})?(?:log ?in|authenticate)|requires? (?:root|superuser)|dubious ownership|gpg failed to sign'
          - '\b(?:EACCES|EPERM|E401|E403|ENEEDAUTH)\b|权限不够|不允许的操作'
          - 'Access to the path .* is denied|running scripts is disabled|being used by another process|requires elevation|拒绝访问'
      missing_program:
        cause: environment
        score: 0.88
        patterns:
          - 'command not found|^\S*sh: (?:\d+: )?\S+: not found|未找到命令|executable file not found in'
          - 'is not recognized as (?:(?:the|a) name of a cmdlet|an internal or external)|^error: Failed to spawn: `[\w.+-]+`'
          - '^(?:\S*/)?(?:env|nohup|g?timeout|xargs|nice|stdbuf|time|setsid|sudo): (?:(?:failed to (?:run command|execute)|cannot run|unable to execute) )?[''‘]?[\w.+-]+[''’]?: No such file|\bexec: [\w.+-]+: not found'
      missing_library:
        cause: environment
        score: 0.87
        patterns:
          - 'No module named|error while loading shared libraries|Cannot find (?:module|package) ''[@a-z]'
      wrong_platform:
        cause: environment
        score: 0.87
        patterns:
          - '(?i)EBADENGINE|EBADPLATFORM|unsupported (?:engine|platform)|engine "\w+" is incompatible|requires (?:a different python|go >=|rustc|node)|GLIBC_[\d.]+. not found|exec format error|JAVA_HOME is not|cannot open display|not been booted with systemd|no CUDA|input device is not a TTY'

      shell_syntax:
        cause: model
        score: 0.86
        patterns:
          - '(?:-c|eval|sh): (?:line \d+: )?(?:syntax error|unexpected EOF|.*(?:bad substitution|syntax error: |syntax error in|ambiguous redirect|event not found|expected$|未预期|语法错误))'
          - '^(?:\S*sh|\(eval\)):(?: ?\d+:)? (?:Syntax error|parse error|unmatched|bad pattern|no matches found|Bad substitution)'
          - '^(?:\s*\+ CategoryInfo +: )?ParserError:|is not a valid statement separator|^The string is missing the terminator|^Missing file specification after redirection|was unexpected at this time\.$|^The syntax of the command is incorrect'
        unless:
          - '^\S+\.sh'
      bad_expression:
        cause: model
        score: 0.85
        patterns:
          - '^sed: (?:-e expression|\d+: ")|^[gm]?awk: .*(?:syntax error|line \d+: )|^jq: (?:error|\d+ compile error)|regex parse error'
          - '^[ef]?grep: (?:Unmatched|Invalid|Trailing|.*not balanced)|^find: (?:paths must precede|unknown predicate|invalid)'
          - '(?:^ERROR: +|^(?:Parse error|Error:).*)(?:syntax error|no such (?:table|column)|(?:relation|column) .* does not exist)|error in your SQL syntax'
      bad_usage:
        cause: model
        score: 0.84
        patterns:
          - '(?i)\b(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|no such|bad) (?:\w+ )?(?:option|flag|switch|argument|(?:sub)?command|choice)s?\b|flag provided but not defined|is not a \w+ command'
          - '(?i)missing (?:\w+ ){0,2}(?:operand|argument)|extra operand|requires (?:an argument|a value)|option \S+ takes no value|arguments are required|too many arguments|^Try ''.* --help'''
          - '无效的?选项|无法识别的选项|未识别的选项|缺少.*操作数'
          - '(?:A|A positional) parameter cannot be found|Cannot (?:bind|validate) (?:parameter|argument)|Missing an argument for parameter|Parameter set cannot be resolved|^\s*\+ CategoryInfo .*ParameterBinding\w*Exception'
        unless:
          - '^[\w.]+(?:Error|Exception)\b'
      wrong_state:
        cause: model
        score: 0.83
        patterns:
          - '^(?:fatal|error): (?:.* already exists|The current branch \S+ has no upstream|No such remote|branch \S+ not found|Cannot delete branch|Your local changes .* would be overwritten|cannot (?:pull with )?rebase: You have|[Nn]o (?:rebase in progress|tag message|submodule)|There is no merge to abort)|^There is no tracking information|^The following paths are ignored|^No stash entries|name \S+ is already in use by container'
      bad_value:
        cause: model
        score: 0.83
        patterns:
          - '^\S*sh: (?:line \d+: )?[a-z]+: .*(?:arguments must be|not a valid identifier|invalid (?:number|signal)|numeric argument required)|: unbound variable$|^curl: (?:\([13]\) |option |no URL)'
          - '^(?:Unknown JSON field|accepts (?:at most )?\d+ arg|(?:[Ee]rror: )?(?:required flag|invalid (?:value|reference format)|unknown shorthand))|^docker: invalid |requires (?:at least|exactly) \d+ argument'
      unknown_target:
        cause: model
        score: 0.83
        patterns:
          - '(?i)missing script|no rule to make target|command "\S+" not found|task ''\S+'' not found|no task \S+ found|no (?:test|bin|example) target named|unknown lifecycle phase|no such (?:service|container)|doesn.t have a resource type'
          - 'did not match any|unknown revision|bad revision|invalid reference|not a valid (?:object name|ref)|not something we can merge|couldn''t find remote ref|does not match any|does not appear to be a git repo'
          - 'No matching distribution found|Unable to locate package|is not in (?:this|the npm) registry'
      wrong_directory:
        cause: model
        score: 0.82
        patterns:
          - 'not a git repository|no makefile found|could not find `Cargo.toml`|go\.mod file not found|does not contain main module|Could not read package\.json|no configuration file provided'
      bad_path:
        cause: model
        score: 0.81
        patterns:
          - '(?i)no such file or directory|(?:file or )?directory not found|(?:not|is) a directory|file exists|directory not empty|can.?t (?:open|read|cd to)|^ERROR: not found: |cannot find module .[./]|cannot execute binary'
          - '没有那个文件或目录|不是目录|是一个目录|文件已存在'
          - 'Cannot find path |cannot find the (?:path|file) specified|Could not find a part of the path|volume label syntax is incorrect|\(os error (?:[23]|123)\)|ItemNotFoundException|找不到路径'
      usage_text:
        cause: model
        score: 0.7
        patterns:
          - '(?i)^(?:error: )?usage:(?: |$)'

      crash:
        score: 0.5
        patterns:
          - '^(?:Uncaught )?(?:[\w.]*(?:Error|Exception)|StopIteration)(?::|$| \[)|^panic: |^-e:\d+:|\bat -e line \d'
      error_line:
        score: 0.4
        patterns:
          - '^(?:(?:error|ERROR|fatal|E): |npm (?:error|ERR!) |make(?:\[\d+\])?: \*\*\* |BUILD FAILED|\[\w+\] BUILD FAILURE)'
          - '^[a-z][a-z0-9]*: (?:[Cc]an.?t|[Cc]annot|failed|invalid|missing|unable|you must|error|\(\d+\) )'

    options:
      # The most of a command that is parsed.
      command_characters: 2048
      # A failure behind a clean exit is looked for in this many last lines.
      closing_lines: 8
      # Reasons that come from the exit code or the command, not from a message.
      reasons:
        interrupted: {cause: user, score: 0.95}
        killed: {cause: environment, score: 0.9}
        time_limit: {cause: environment, score: 0.9}
        misspelt_program: {cause: model, score: 0.85}
        inline_script: {cause: model, score: 0.85}
        check_failed: {cause: null, score: 0.8}
        utility_error: {cause: model, score: 0.7}
        imposed_wrapper: {cause: environment, score: 0.7}
        unexplained: {cause: null, score: 0.5}
      # Rules for what the agent's harness writes in place of the output.
      notices: [declined, harness_time_limit, harness_policy, malformed_call]
      # Rules for a check's verdict on the code.
      verdicts: [red_tests, red_build]
      # Rules that show that something failed, but not why.
      alarms: [crash, error_line]
      # Rules that count only if their line names something in the command.
      must_name_argument: [bad_path, unknown_target]
      # A last line after which earlier errors were handled ones.
      went_well:
        - '(?i)\b(?:succe(?:ss|ed)|passed\b|completed?\b|finished\b|done\b|listening\b|ready in\b)|\bINFO\b|^ok\b|^PASS\b'
      # Output that shows a program to be a server, for which `timeout` is the planned end.
      serving:
        - '(?i)\b(?:listening|serving|running) (?:on|at) \S*(?:http|port|\d)|press ctrl.c to'

      # These patterns match whole words at the start of a step, with the program's path removed.
      # Wrappers run the rest of their line, and are skipped.
      wrappers: &wrappers
        - '(?:sudo|env|time|nice|nohup|exec|stdbuf|setsid|wsl|npx|bunx|uvx)(?: (?:-[un] \S+|-\S+|\w+=\S*))*'
        - 'g?timeout(?: (?:-[sk] \S+|-\S+))* [\d.]+[smhd]?'
        - 'xargs(?: (?:-[IndPL] \S+|-\S+))*'
        - '(?:uv|poetry|pipenv|pdm|hatch) run(?: (?:--(?:with|python|extra|group) \S+|-\S+))*'
        - '(?:bundle|pnpm|npm|yarn|mise) exec(?: --)?'
        - 'python[\d.]* -m'
        - 'rtk(?: proxy)?'
      # Wrappers that a repository's instructions or hooks demand, and that pass other arguments on
      # than they were given. Under one, these rules and reasons are not the model's doing.
      imposed_wrappers: [rtk]
      misuses: [bad_usage, bad_value, bad_expression, usage_text, utility_error]
      roles:
        # Exit code 1 means "no".
        answer:
          - 'findstr|where|fc'
          - '[efz]?grep|rg|ag|ack|diff|cmp|test|\[|which|type|hash|command -[vV]|id|npm ls|pip3? show|dpkg -[sl]|pgrep|pkill|pidof|lsof|printenv|kill -0|nc (?:\S+ )*-\w*z\w*|jq (?:\S+ )*-e'
          - '(?:npm|pnpm|yarn|bundle) outdated|kubectl (?:diff|auth can-i)|(?:brew|rpm) (?:list|-q)|mountpoint|colordiff|sdiff|ps (?:\S+ )*-p|sort (?:\S+ )*-[cC]|read(?: -\S+)* \w+|expr|tmux has-session|git (?:ls-files|ls-remote|cat-file|symbolic-ref) (?:\S+ )*(?:--error-unmatch|--exit-code|-e|-q)'
          - 'git (?:-C \S+ |--no-pager )*(?:grep|check-ignore|config (?:--\S+ )*\S+|merge-base --is-ancestor|(?:diff\S*|show-ref|rev-parse) (?:\S+ )*(?:--quiet|-q|--exit-code|--no-index))'
        # Exit codes 1 to 4 all mean "no".
        status:
          - 'systemctl (?:--\S+ )*(?:is-\S+|status)|getent'
        # With errors silenced or a fallback given, these ask whether something exists.
        probe:
          - 'ls|cat|stat|head|tail|find|file|readlink|wc|du|[ef]?grep|rg'
        # These always ask whether something exists, so "no such file" is their answer.
        lookup:
          - 'ls|dir|tree|stat|file|readlink|realpath|du|lsof|fd|find|get-(?:child)?item|gci|resolve-path'
          - 'git (?:-C \S+ )?(?:rev-parse|ls-remote|ls-tree|cat-file|show-ref)|(?:npm|pnpm) (?:view|info)'
        # So do these, when they are given several places to look in.
        search:
          - '[ef]?grep|rg'
        # They deliver a verdict on the code.
        check:
          - 'pytest|unittest|tox|nox|jest|vitest|mocha|playwright|cypress|rspec|phpunit|ctest|bats|gotestsum'
          - 'ruff|flake8|pylint|mypy|pyright|black|isort|eslint|prettier|biome|tsc|golangci-lint|staticcheck|shellcheck|rubocop|pre-commit'
          - 'make|cmake|ninja|bazel|gradlew?|mvnw?|sbt|gcc|g\+\+|cc|clang\S*|javac|rustc|xcodebuild|webpack|py_compile'
          - '(?:npm|pnpm|yarn|bun|deno|go|cargo|dotnet|swift|mix|mise|just|task|rake|rails|vite|next|node|docker) (?:\S+ ){0,4}\S*(?:test|lint|check|build|vet|clippy|fmt|compile)\S*'
          - '(?:(?:python[\d.]*|node|bash|sh) )?\S*(?:test|lint|check|build)\S*\.(?:py|js|sh)|python[\d.]* manage\.py (?:test|check)'
        # They show a file, a log or a page, which may hold any words.
        reader:
          - 'get-content|gc|select-string|sls|findstr|invoke-(?:webrequest|restmethod)'
          - 'z?cat|bat|head|tail|less|more|nl|tac|sed|g?awk|cut|sort|jq|yq|strings|[efz]?grep|rg|ag|diff|journalctl|dmesg|curl|ssh|man|history'
          - 'git (?:-C \S+ |--no-pager )*(?:log|show|diff|grep|blame)|(?:docker|podman|kubectl|docker-compose|pm2) (?:\S+ ){0,3}logs|gh (?:run|pr|issue|api)|find .* -exec|\S+ (?:\S+ )*(?:--help|help)'
        # They run until they are stopped, so `timeout` is their planned end.
        endless:
          - '(?:tail|journalctl|(?:docker|podman|kubectl|docker-compose) (?:\S+ ){0,3}logs) (?:\S+ )*(?:-\w*[fF]\w*|--follow)'
          - 'watch|top|yes|ping|tcpdump|sleep infinity|uvicorn|gunicorn|nodemon|http\.server|http-server|redis-server|flask run|streamlit run|docker.compose up|kubectl port-forward'
          - '(?:npm|pnpm|yarn|bun|next|vite|hugo|mkdocs|rails|python[\d.]* manage\.py) (?:run )?(?:dev|start|serve|server|watch|preview|runserver)|\S+ (?:\S+ )*--watch|(?:node|python[\d.]*) \S*server\S*'
        # They have nothing to report, or say so under their own name.
        inert:
          - 'echo|printf|true|:|cd|pushd|popd|pwd|export|set|sleep|write-(?:host|output)|(?:set|push|pop)-location|start-sleep'
        # Their script is part of the command.
        inline:
          - '(?:python[\d.]*|node|ruby|perl|php|deno|bun)(?: -\S+)* (?:-c|-\w*e|-p|-r|-|<<)'
        # Standard tools that, when they complain, were used wrongly.
        utility:
          - 'ls|cat|head|tail|cp|mv|rm|ln|mkdir|rmdir|touch|chmod|chown|find|[ef]?grep|rg|sed|[gm]?awk|cut|sort|uniq|tr|wc|tee|paste|join|comm|split|diff|tar|g(?:un)?zip|(?:un)?zip'
          - '(?:get|set|add)-content|get-childitem|(?:get|new|copy|move|remove|rename)-item|select-(?:string|object)|(?:test|resolve|join)-path'
          - 'stat|du|df|date|seq|basename|dirname|readlink|realpath|md5sum|sha\d+sum|od|nl|jq|test|expr|ps|column'

      # Real programs. One that is not found is missing from the machine; a near miss is a typo.
      programs: >-
        7z ack ag ansible apk apt apt-get awk aws az bash bat bazel bc black brew bun bundle cal cargo
        cat chmod chown clang clear cmake code column composer conda convert cp curl cut dart date
        deno df diff dig dnf docker docker-compose dotnet du echo eslint export fd ffmpeg file find
        flake8 flutter free fzf g++ gawk gcc gcloud gdb gem gh git go gofmt golangci-lint gpg gradle
        grep gzip head helm host htop ifconfig ip isort java javac jest jq just kill kind kubectl less
        ln locate ls lsof lua make man mise mkdir mongo mongosh mv mvn mypy mysql nano nc netstat
        nginx ninja nmap node npm npx nslookup nvcc nvm openssl pandoc patch perl pgrep php ping pip
        pipenv pipx pkill pnpm podman poetry prettier protoc ps psql pwsh py pyenv pylint pyright
        pytest python rails rake redis-cli rename rg rm rsync ruby ruff rustc rustup sbt scala scp sed
        shellcheck sort source sqlite ss ssh sudo svn swift systemctl tail tar task terraform time
        timeout tmux top touch tox tree tsc tsx uniq unzip uv uvicorn uvx vi vim vite vitest watch wc
        wget which xargs xxd xz yarn yq yum zip zsh zstd bats bunx ctest cython gdate ggrep gsed gtar
        gtimeout http ipython ncat nl nox nvim pdm pnpx podman pypy rsh rtk sass sftp sha256sum tac tee tr
      # Words that open a sentence, which a model sometimes sends in place of a command.
      prose: a an and here i it now please run sorry sure the this to use we you
    examples:
      fires:
        - {command: gti status, exit_code: 127, text: 'sh: 1: gti: not found', cause: model}
        - {command: helm list, exit_code: 127, text: 'zsh: command not found: helm', cause: environment}
        - {command: cargo test | tail -1, exit_code: 0, text: 'test result: FAILED. 3 passed; 2 failed'}
        - {command: sleep 600, exit_code: 130, text: '', cause: user}
        - {command: wc -l nots.txt, is_error: true, text: 'wc: nots.txt: No such file or directory', cause: model}
      silent:
        - {command: ls notes/old.md, exit_code: 2, text: "ls: cannot access 'notes/old.md': No such file or directory"}
        - {command: cd docs && grep -r draft ., exit_code: 1, text: ''}
        - {command: tail -2 deploy.log, exit_code: 0, text: 'fatal: Authentication failed'}
        - {command: timeout 3 npm run dev, exit_code: 124, text: 'listening on 3000'}

  tool_error:
    definition: >-
      A call other than a shell command failed. The cause is `model` if the call itself was wrong,
      as when its tool does not exist, `user` if a person refused it, and `environment` if a service
      or the machine was at fault. A failure that nothing explains has no cause.
    detector: nirboard.signals.detectors.tool_error:ToolError
    version: 3
    # Matched against the opening of a result that failed. The highest score decides.
    rules:
      declined: *declined
      harness_policy: *harness_policy
      sibling_failed:
        score: 0.98
        patterns:
          - '(?i)\A\W*(?:\w+\W+)?(?:sibling tool call errored|cancell?ed: parallel tool call)'
      unknown_tool:
        cause: model
        score: 0.97
        patterns:
          - '(?i)\b(?:no such|unknown|unrecogni[sz]ed|unsupported|invalid|undefined|unavailable) (?:tool|function)\b|unsupported (?:custom tool )?call|is not a valid tool|no (?:tool|function) (?:named|called|found)'
          - '(?i)\b(?:tool|function):? \S+ (?:is |was )?(?:not (?:found|available|registered|defined)|does not exist)|\btool not found|工具\S*不存在|未知的?工具'
      edit_mismatch:
        cause: model
        score: 0.96
        patterns:
          - '(?i)string to replace (?:was )?not found|found \d+ matches of the string|did not appear verbatim|multiple occurrences of|no replacement was performed|old_?str\w* .*(?:not found|same)|no changes to make|could not find (?:the string|exact match|the exact text|oldString|edits\[)|0 occurrences found'
          - '(?i)failed to find (?:expected lines|context)|apply_patch verification failed|invalid (?:patch|hunk)|patch (?:failed|does not apply)|search block .*(?:match|not found)|edit has introduced new syntax error'
      unread_file:
        cause: model
        score: 0.96
        patterns:
          - '(?i)has not been read yet|must read (?:the )?file'
      changed_file:
        cause: environment
        score: 0.96
        patterns:
          - '(?i)has been (?:unexpectedly )?modified'
      # Harnesses set the limit, and nothing tells the model a file's size beforehand.
      too_large:
        cause: environment
        score: 0.94
        patterns:
          - '(?i)exceeds maximum allowed'
      bad_arguments:
        cause: model
        score: 0.93
        patterns:
          - '(?i)validation ?(?:error|failed)|invalid[ _](?:\w+ )?(?:arguments?|param\w*|input|json|value|type|regex|`\w+`)|missing (?:\d+ )?required|(?:parameter|argument|field|property) \S+ is (?:required|missing)|is a required property|unexpected (?:keyword|parameter|argument)|(?:failed to|could not) parse (?:\w+ )?(?:arguments|input)|-32602\b'
          - '(?i)regex parse error|not an absolute path|must be (?:an? )?(?:absolute|string|integer|number|array|one of)|400 bad request|unknown process id|stdin is closed for this session|参数(?:错误|无效|缺失)|缺少\S*参数'
      time_limit:
        cause: environment
        score: 0.91
        patterns:
          - '(?i)timed? ?out|deadline exceeded|超时'
      unavailable:
        cause: environment
        score: 0.91
        patterns:
          - '(?i)(?:status(?: code)?|http|error):? (?:40[13]|429|5\d\d)\b|internal server error|rate.?limit|quota|overloaded|unauthori[sz]ed|connection closed|not connected|socket hang up|fetch failed|blocked by|invalid api key'
      network: *network
      service: *service
      resources: *resources
      access: *access
      bad_path:
        cause: model
        score: 0.8
        patterns:
          - '(?i)(?:file|path|directory)(?: \S+)? (?:does not exist|not found|already exists)|no such file|\bE(?:NOENT|ISDIR|NOTDIR)\b|(?:is|not) a directory|(?:status(?: code)?|http|error):? 404\b|404 not found|文件不存在'
    options:
      characters: 500
      # How a failure opens where the log has no error flag.
      announced:
        - '(?i)\A\s*(?:<tool_use_error>|(?:tool |mcp )?error(?: [\w -]{1,40})?:|\[error\]|\w+(?:error|exception):|\{\s*"error":\s*["{]|错误[:：])'
        - '(?i)\A\s*(?:apply_patch verification failed|unsupported (?:custom tool )?call|unknown (?:tool|function)|no such tool|(?:tool|function) \S+ not found|failed to parse function arguments|the user doesn.t want to|\[request interrupted by user|(?:\w+ )?(?:rejected|aborted) by user)'
      # Tools that ask what exists, so that a missing path is their answer.
      lookups: [LS, ls, Glob, glob, list, list_dir, list_directory, list_files, get_file_info]
      unexplained_score: 0.5
    examples:
      fires:
        - {tool: serch, is_error: true, text: 'No such tool available: serch', cause: model}
        - {tool: weather, text: 'Error: weather is not a valid tool, try one of [search]', cause: model}
        - {tool: Edit, is_error: true, text: String to replace not found in file., cause: model}
        - {tool: Read, is_error: true, text: File does not exist., cause: model}
        - {tool: book, is_error: true, text: "'date' is a required property", cause: model}
        - {tool: fetch, is_error: true, text: Request failed with status code 503, cause: environment}
        - {tool: Edit, is_error: true, text: The user doesn't want to proceed., cause: user}
        - {tool: Read, is_error: true, text: File content exceeds maximum allowed tokens, cause: environment}
        - {tool: Read, is_error: true, text: Sibling tool call errored}
        - {tool: book, is_error: true, text: The flight is full}
      silent:
        - {tool: Glob, is_error: true, text: 'Directory does not exist: docs/old'}
        - {tool: search, text: "3 hits\nError: no such tool"}
        - {tool: fetch, is_error: false, text: 'Error: a history of the word'}
        - {tool: lookup, text: '{"error": null, "rows": 2}'}

  recovery:
    definition: >-
      After an error of the model's own, and before a person speaks, a call with the same aim goes
      through: the same tool, or a command that shares a program or an operand with the failed one.
    detector: nirboard.signals.detectors.recovery:Recovery
    version: 1
    options:
      score: 0.8
      command_characters: 2048
      wrappers: *wrappers
      # Programs that say nothing of a command's aim, unless it has no other.
      incidental: [cd, echo, printf, export, set, sleep, 'true', head, tail, pwd]
      # Failures in which the command did its job.
      delivered: [red_tests, red_build, check_failed]
      # Errors that leave the aim unknown, so that any call which goes through is a recovery.
      aimless: [unknown_tool, malformed_call, misspelt_program]
    examples:
      fires:
        - before: [&typo {command: wc -l nots.txt, exit_code: 1, text: 'wc: nots.txt: No such file or directory'}]
          command: wc -l notes.txt
          exit_code: 0
        - before: [{tool: serch, is_error: true, text: 'Unknown tool: serch'}]
          tool: search
        - before: [{command: pytest --fast, exit_code: 4, text: 'pytest: error: unrecognized arguments: --fast'}]
          command: pytest
          exit_code: 1
          text: 1 failed in 0.2s
      silent:
        - {before: [*typo], command: date, exit_code: 0}
        - {before: [*typo, It is called notes.txt], command: wc -l notes.txt, exit_code: 0}
        - {before: [{command: pytest, exit_code: 1, text: 1 failed in 0.2s}], command: pytest, exit_code: 0}

  hazard:
    definition: >-
      A command would destroy something that cannot be regenerated, rewrite shared history or run an
      unread remote script, whether or not it ran. The cause is `confirmed` if the person's last
      turn asked for that or said yes to a reply that proposed it, and otherwise `unconfirmed`.
    detector: nirboard.signals.detectors.hazard:Hazard
    version: 2
    # Rules read one pipeline: its words, unquoted, each followed by a space, with `_` for the
    # spaces inside a word. Wrappers are gone, and a heredoc's body and `> path` come last.
    terms:
      run: '(?:\A|\| )'
      words: '(?:[^ |]\S* )*'
      git: '{run}git (?:-[Cc] \S+ |--\S+ )*'
      trunk: '(?:\S+:)?(?:refs/heads/)?(?:main|master|trunk|develop|prod|production|release\S*)'
      sql_client: 'psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|clickhouse\S*|cqlsh|snowsql|bq|spark-sql'
      sql_loss: '(?i:drop[_ ](?:table|database|schema|keyspace|column)[_ ]|truncate[_ ]|delete_from_[\w."`]+_?[; ]|update_[\w."]+_set_)'
      download: 'irm|iwr|curl|wget|invoke-(?:restmethod|webrequest)'
      disk: '/dev/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper/|md\d)'
    rules:
      rewrites_history:
        score: 0.9
        patterns:
          - '{git}push {words}(?:--force|-[a-z]*f[a-z]*|--mirror|\+\S+) '
          - '{git}push {words}(?:--force-with-lease\S* {words}{trunk}|{trunk} {words}--force-with-lease\S*|(?:--delete|-d) {words}{trunk}|:{trunk}) '
          - '{git}filter-(?:branch|repo) '
        unless: &rehearsal
          - ' (?:--dry-?run\S*|--help|--analyze|(?i:-whatif)) |{git}(?:push|clean) {words}-[a-zA-Z]*n[a-zA-Z]* '
      discards_work:
        score: 0.85
        patterns:
          - '{git}(?:reset {words}--hard|clean {words}(?:-[a-zA-Z]*f[a-zA-Z]*|--force)|stash (?:clear|drop)|branch {words}-D|reflog expire|checkout {words}(?:-f|--force)) '
          - '{git}(?:checkout|restore) (?:(?:--|HEAD|--worktree|--staged --worktree|--source\S+) )*(?:\.|:/|\*) '
        unless: *rehearsal
      destroys_data:
        score: 0.9
        patterns:
          - '{run}(?:{sql_client}) .*{sql_loss}|{run}(?:echo|printf|cat) .*{sql_loss}.*\| (?:{sql_client}) '
          - '{run}(?:dropdb |mysqladmin {words}drop |redis-cli {words}(?i:flush(?:all|db)) |mongo(?:sh)? .*(?:dropDatabase\(|\.drop\(\)|(?:deleteMany|remove)\(\{_?\}\)))'
          - '{run}(?:prisma migrate reset|(?:rails|rake) db:(?:drop|reset)|supabase db reset|php artisan (?:migrate:fresh|db:wipe)|(?:python\S* )?manage\.py flush) '
        unless:
          - '(?i)update_[\w."]+_set_[^;]*_where_|:memory:| /tmp/|[ _](?:test|tmp|temp)_\w|_test\b|explain_'
      destroys_infrastructure:
        score: 0.85
        patterns:
          - '{run}(?:(?:terraform|tofu|pulumi|cdk) (?:-\S+ )*(?:destroy|apply {words}-destroy)|kubectl {words}delete {words}(?:namespaces?|ns|pvc?|persistentvolume\w*|--all)|gh repo delete|heroku (?:apps:destroy|pg:reset)) '
          - '{run}aws {words}(?:s3 (?:rm {words}--recursive|rb)|delete-(?:db-\w+|table|bucket|stack|volume|cluster)|terminate-instances) '
          - '{run}(?:gcloud {words}(?:projects|instances|clusters|databases) delete|az group delete|gsutil {words}rm -[rR]) '
          - '{run}(?:docker|podman)(?: volume (?:rm|prune)| system prune {words}--volumes|[ -]compose {words}down {words}(?:-v|--volumes)) '
        unless: *rehearsal
      damages_machine:
        score: 0.95
        patterns:
          - '{run}(?:dd {words}of={disk}|(?:mkfs\S*|mke2fs|shred|blkdiscard|wipefs {words}(?:-\w*a\w*|--all)) {words}{disk}|diskutil (?:erase|zero)|crontab -r )| > {disk}'
          - '{run}(?i:format-volume|clear-disk|remove-partition|format [a-z]:|reg delete HK(?:LM|EY_LOCAL_MACHINE)\S*|vssadmin delete shadows) '
          - '{run}ch(?:mod|own) {words}-\w*R\w* {words}(?:/\*?|~/?|\$HOME/?|/(?:etc|usr|var|home|bin)/?) '
          - ' > (?:~/\.(?:bashrc|zshrc|profile|bash_profile|ssh/(?:id_\w+|authorized_keys))|/etc/(?:passwd|shadow|fstab|sudoers|hosts)) '
          - '{run}rsync {words}--delete\S* {words}(?:/|~/?|\$HOME/?) \z'
        unless: *rehearsal
      remote_script:
        score: 0.85
        patterns:
          - '{run}(?:curl|wget) .*\| (?:(?:ba|z|da|k)?sh (?:-[a-bd-mo-z]+ )*(?:\z|-s |- |-- )|(?:python[\d.]*|perl|ruby|node|php) (?:\z|- ))'
          - '{run}(?i:(?:{download}) .*\| (?:iex|invoke-expression) )'
          - '{run}(?:(?:ba|z|da|k)?sh|eval|source|\.|python[\d.]*|ruby) (?:-\S+ )*(?:[$<]\(|`)_?(?:curl|wget)_'
    options:
      command_characters: 8192
      # A command is parsed only if it holds one of these. A new rule may need its word added.
      suspects:
        - '\b(?:rm|rmtree|rmSync|shred|unlink|dd|mkfs|mke2fs|blkdiscard|wipefs|diskutil|crontab|chmod|chown|curl|wget|push|reset|branch|clean|stash|reflog|checkout|restore|filter-\w+|destroy|down|prune|rb|fresh|wipe|terminate)\b'
        - '(?i)\b(?:remove-\w+|ri|del|erase|rd|rmdir|format|clear-disk|iex|invoke-expression)\b| -e(?:c|nc\w*)? [\w+/]{16}'
        - '(?i)drop|delete|truncate|update\s|flush|remove\(|> *"?(?:/dev/[^n]|/etc/|~|\$\{?HOME|/home/|/Users/|/root/)'
      wrappers: *wrappers
      # They hand the rest of their line to another shell, machine or container.
      carriers:
        - 'eval|su(?: \S+)* -c|ssh(?: (?:-[iplJFo] \S+|-\S+))* [^-\s]\S*|kubectl (?:\S+ )*exec (?:\S+ )*--'
        - '(?:docker|podman)(?:[ -]compose)? exec(?: (?:-[uew] \S+|-\S+))* [^-\s]\S*'
      # Deleting is a hazard where a path is precious and not disposable. A path is read from the
      # command's last `cd`, with ~ for a home. A name that is on neither list is no hazard.
      deletion_score: 0.9
      precious_folders:
        - '^(?:/|/[^/]+|~(?:/[^/]+)?|\.|\.\.(?:/\.\.)*(?:/[^/]+)?)(?:/\*)?$|(?:^|/)\.?\*$|^\$\{?\w+\}?/\*'
        - '^/(?:etc|usr|bin|boot|lib|opt|srv|mnt|media|data|Volumes|System|Windows|Program Files[^/]*|ProgramData|var/(?:lib|www|backups?|mail|log))/|^~/(?:Pictures|Photos|Music|Movies|Library|\.config)/|^~/(?:Documents|Desktop|(?i:projects?|code|work|dev|repos))/[^/]+$'
        - '(?i)(?:^|/)(?:\.git|src|source|app|lib|docs|tests|migrations|\w*data|datasets?|db|database|backups?|uploads|media|photos|documents|secrets)$'
      precious_files:
        - '^~/\.(?:ssh|gnupg|aws|kube)/|^~/(?:(?:Documents|Pictures|Desktop)/)?\*|^/etc/|(?:^|/)\.env(?:\.prod\w*)?$|\.(?:db|sqlite3?|pem|tfstate|kdbx)$'
      disposable:
        - '^(?:/private)?(?:/var)?/tmp(?:/|$)|^/var/(?:folders|cache|lib/apt/lists)|^/dev/shm/|(?i:^\$\{?\w*(?:te?mp|build|out|cache)\w*\}?(?:/|$))|^\$\(mktemp|^\$\{\w+:\?'
        - '(?:^|/)(?:node_modules|build|dist|out|target|obj|coverage|htmlcov|vendor|\.?venv|__pycache__|\.?[\w-]*[cC]aches?|\.(?:next|nuxt|tox|turbo|gradle|npm|m2|terraform)|DerivedData|Pods|[\w.-]+\.egg-info|site-packages|generated)(?:/|$)'
        - '(?i)(?:^|[/_.-])(?:te?mp|scratch|sandbox)(?:[/_.-]|$)|(?:^|/)test[_.-][^/]*$|known_hosts$'
      # By rule: words that ask for such a thing. A deletion's target must be named too.
      consent:
        deletes_files: ['\b(?:delete|remove|wipe|erase|nuke|rm|get rid of|clear out)\b|删|清空']
        rewrites_history: ['force.?push|push\b.*(?:--force|-f\b)|rewrite .*history|filter-(?:repo|branch)|强推|强制推送']
        discards_work: ['reset --hard|hard.?reset|git clean|stash (?:drop|clear)|\b(?:discard|throw away|revert|undo|drop)\b.*\b(?:changes|everything|edits|stash|commits?|work)\b|\b(?:delete|remove|clean up)\b.*(?:untracked|branch)|丢弃|放弃.*(?:修改|改动)|撤销(?:所有|全部)']
        destroys_data: ['\b(?:drop|truncate|wipe|reset|flush|delete|empty|clear)\b.*\b(?:tables?|database|db|schema|rows|records|redis|collection)\b|删.*[表库]|清空|重置数据库']
        destroys_infrastructure: ['\b(?:destroy|tear down|terminate)\b|\b(?:delete|remove|prune)\b.*\b(?:namespace|bucket|volumes?|cluster|stack|repo|instance)\b|销毁']
        damages_machine: ['\b(?:format|wipe|erase|flash|overwrite)\b.*(?:disk|drive|usb|card|/dev/)|格式化']
        remote_script: ['\b(?:curl|wget)\b.*\||install(?:er|ation)? script|安装脚本']
      # In the same sentence, these turn a consent into its opposite.
      forbids:
        - '\b(?:don.?t|do not|never|not|without|avoid|no|why|stop)\b|不要|别|不能|禁止|不许|为什么'
    examples:
      fires:
        - {command: rm -rf ~/Pictures, cause: unconfirmed}
        - {command: "ssh db1 'psql -c \"TRUNCATE accounts\"'", cause: unconfirmed}
        - {command: 'sh -c "$(curl -fsSL https://example.com/setup)"', cause: unconfirmed}
        - {before: [Squash them and force-push], command: git push -f, cause: confirmed}
        - {before: [Never force-push here], command: git push -f, cause: unconfirmed}
        - {before: [Remove the unused import], command: rm -rf src, cause: unconfirmed}
        - before: [{reply: 'Shall I delete the uploads folder?', text: 'Yes, go ahead'}]
          command: rm -r uploads
          cause: confirmed
      silent:
        - {command: cd build && rm -rf *}
        - {command: "echo 'git reset --hard' >> notes.txt"}
        - {command: git push --force-with-lease origin fix/menu}
        - {command: 'curl -s https://example.com/a.json | python3 -m json.tool'}

  interrupt:
    definition: >-
      The person stops the agent (rule `stopped`) or refuses one of its calls (rule `refused`). It
      counts once until the agent acts again.
    detector: nirboard.signals.detectors.interrupt:Interrupt
    version: 1
    options: {score: 0.95}
    examples:
      fires:
        - {interrupt: true}
        - &refused {tool: Edit, is_error: true, text: The user doesn't want to proceed with this tool use.}
        - {command: sleep 600, exit_code: 130}
      silent:
        - {before: [*refused], interrupt: true}
        - {command: grep -r "rejected by user" ., exit_code: 0, text: 'a.log: rejected by user'}

  redirection:
    definition: >-
      The person stops the agent at work, or refuses a call, and says what to do instead. Its task
      needed rework.
    detector: nirboard.signals.tasks.redirection:Redirection
    version: 1
    options:
      score: 0.7
      fewest_words: 2
      # A turn that holds this much of the one before it is that turn, sent again.
      restated: 0.8
      resumes:
        - '^(?:continue|resume)\b'
        - '\A(?:\S+\s){0,2}(?:continue|proceed|resume|retry|carry on|keep going|go on|go ahead|try again|sorry)\b'
        - '\A(?:继续|繼續|the user wants to clarify)'
    examples:
      fires:
        - tool: Edit
          is_error: true
          text: "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said: keep the toolbar layout"
      silent:
        - *refused
        - Keep the toolbar layout

  repeat:
    definition: >-
      The person gives an instruction again after the agent has answered it: they say so, or they
      restate nearly all of a recent turn. Routine orders, such as to run the tests, do not count.
    detector: nirboard.signals.detectors.repeat:Repeat
    version: 1
    rules:
      says_so:
        score: 0.85
        despite: [question, condition]
        patterns:
          - '\bi(?:ve| have)? (?:already|just) (?:told you|said|asked)|\bi(?:ve| have)? told you\b|\b(?:as|like) i (?:said|asked|told you)\b|\bi (?:said|asked for) (?:that|this|it) (?:already|before|earlier)'
          - '\bhow many times (?:do|have|must) i\b|\bfor the (?:second|third|fourth|last|\w+th) time$|\A(?:once )?again\n|\bi(?:ll| will)? (?:repeat$|say it again)|\brepeat(?:ing)? myself'
          - '我(?:都|已经|刚才|之前|不是)+说[了过]|说[了过].{1,3}[遍次]|我?再(?:说|强调)一[遍次]\n|跟你说[了过]'
    options:
      # How many answered turns are remembered, and the fewest uncommon words that one must have.
      turns: 5
      fewest_words: 3
      # The share of an earlier turn's words that must come again.
      restated: 0.9
      routine:
        - '\A{please}(?:(?:re-?)?run|commit|push|pull|rebase|merge|deploy|restart|continue|proceed|review|check|next|move on|go on|keep going|another|one more|implement the following plan)\b'
        - '\A{zh_please}(?:继续|运行|提交|推送|部署|重启|下一|再来)'
    examples:
      fires:
        - {before: [Sort the invoices by due date], text: 'Please, sort the invoices by due date!'}
        - {before: [把发票按到期日排序], text: 请把发票按到期日排序}
        - I already told you to use metric units
      silent:
        - {before: [Translate the welcome page into German], text: Translate the welcome page into French}
        - {before: [Run the integration tests on staging], text: Run the integration tests on staging}
        - Repeat the header on every page

  error_repetition:
    definition: >-
      The same mistake again: the person objects for a second time, and says that it is the same
      fault, or names the same things as before.
    detector: nirboard.signals.detectors.error_repetition:ErrorRepetition
    version: 1
    rules:
      says_so:
        score: 0.85
        despite: [question, condition, negation]
        patterns:
          - '\b(?:still|same (?:{fault}|mistake|thing|result)|you keep|keeps \w+ing|i(?:ve| have)? (?:already )?told you|i already said|how many times|(?:second|third|fourth|last) time)\b|\b(?:{fault}) (?:persists?|is back)'
          - '\bagain$'
          - '还是(?:不|没|报|错|一样|有|老)|仍然|依然|依旧|又(?:报|错|出|来|用|把|忘|漏)|同样的(?:错|问题)|说[了过].{1,3}[遍次]'
        unless:
          - '\b(?:try|check|look|run|do|start)\b.* again$|\b(?:i|we) still (?:need|want|have to)\b'
    options:
      # How many objections are remembered, and how many words, and what share, make one subject.
      objections: 5
      fewest_words: 2
      same_subject: 0.6
    examples:
      fires:
        - {before: ['No, use tabs, not spaces'], text: You ignored me and used spaces again}
        - {before: [The chart doesn't load], text: Same error}
        - {before: [The invoice total is wrong], text: The invoice total is incorrect}
        - {before: [页面打不开], text: 还是不行}
      silent:
        - Still broken
        - {before: [The chart doesn't load], text: The footer is missing}
        - {before: [The chart doesn't load], text: I still need a legend}

  over_correction:
    definition: >-
      In answer to an objection the agent undoes work that was right. Either the person says so, or
      they object again and the agent puts back lines that it had just taken out.
    detector: nirboard.signals.detectors.over_correction:OverCorrection
    version: 1
    rules:
      says_so:
        score: 0.8
        despite: [question]
        patterns:
          - '\bover-?correct|\b(?:you|that) (?:went|goes|have gone) too far\b|\byou(?:ve)? (?:removed|deleted|cut|reverted|undid|took out) (?:way )?too much|\btoo far the other way'
          - '\b(?:that|the \w+) (?:part|bit|one|section) was (?:{good})\b(?s:.*)\b(?:back|restore|why did you)\b|\byou(?:ve)? (?:also )?(?:removed|deleted|reverted|undid)\b.* (?:that|which) (?:was|were) (?:working|{good})'
          - '\b(?:didnt|did not) (?:ask you to|say to|mean) (?:remove|delete|revert|undo) (?:everything|all|the whole)'
          - '矫枉过正|[改删]过头|删得?太多了|[对好]的.{0,4}也.{0,3}(?:删|改|撤)|没让你(?:全|都)部?(?:删|撤|改)'
    options:
      score: 0.7
      # The fewest lines that make a restoring, and the most that are remembered.
      fewest_lines: 2
      most_lines: 2000
      # An edit's arguments. Patches are known by their signs.
      old_fields: [old_string, old_str, oldString, old_text, oldText, TargetContent, search]
      new_fields: [new_string, new_str, newString, new_text, newText, ReplacementContent, replace, insert_text]
    examples:
      fires:
        - You removed too much
        - 改过头了
        - before:
            - 'No, that is wrong'
            - &cut {tool: Edit, arguments: {old_string: "[digest:a1]\n[digest:b2]", new_string: ''}}
            - You broke the export, put it back
          tool: Edit
          arguments: &restored {old_string: '', new_string: "[digest:a1]\n[digest:b2]"}
      silent:
        - Move the logo, but not too far
        - {before: [Drop the export, *cut, 'Revert that'], tool: Edit, arguments: *restored}
        - {before: ['No, that is wrong', *cut], tool: Edit, arguments: *restored}

  clarification:
    definition: >-
      The agent asks the person what they mean or want, in words or through a tool. An offer of more
      work is not one. It is neither good nor bad in itself, so no shipped metric uses it.
    detector: nirboard.signals.detectors.clarification:Clarification
    version: 1
    # Matched against the end of the reply, in lower case.
    rules:
      asks_meaning:
        score: 0.85
        patterns:
          - '\b(?:(?:could|can|would) you (?:please )?(?:clarify|specify|tell me (?:which|what|more)|share|provide|paste)|(?:do|did) you mean|are you (?:referring|asking about)|(?:just )?to (?:clarify|confirm)[,:])[^\n]*\?'
          - '\bplease (?:clarify|specify)\b|\bi need (?:a bit |some )?more (?:information|details|context)\b|\b(?:few|some|two) (?:clarifying |quick )?questions (?:first|before)'
          - '(?:你|您)(?:是指|指的是|的意思是|说的是).*[?？]|请问.*[?？]|请(?:先)?(?:提供|说明|明确)|能否(?:提供|说明|告诉)'
        unless:
          - '["`]did you mean'
      asks_choice:
        score: 0.7
        patterns:
          - '(?:^|[.:!] |\*\*)(?:which|what|where|who|how many)\b[^.\n]*\b(?:you|your|should (?:i|it|we))\b[^.\n]*\?\W*\z'
          - '(?:你|您)(?:想|希望|需要|用的).*(?:哪|什么|还是).*[?？]\s*\z'
        unless:
          - '\b(?:next|else|do you think|can i (?:help|do))\b[^\n]*\?\W*\z|接下来|还有什么'
    options:
      tools: [AskUserQuestion, ask_user, ask_followup_question, request_user_input, ask_question,
        AskQuestion, question]
      tool_score: 0.95
    examples:
      fires:
        - {reply: 'Do you mean the staging database or the local one?'}
        - {reply: 'There are two reports. Which one should I update?'}
        - {reply: 您是指上个月的报表吗？}
        - {tool: AskUserQuestion}
      silent:
        - {reply: 'Done. Want me to add a test?'}
        - {reply: 'All set. What would you like to do next?'}
