# Chinese conversations, with the same beats as en.yaml.

words:
  colleague: [王经理, 财务部, 客户, 供应商]
  city: [成都, 杭州, 西安, 厦门]
  day: [周一, 周二, 周三, 周四, 周五]

lines:
  segue: [下一个任务：, 另外一件事：, 换个问题：]
  go_ahead: [好的，开始吧。, 可以，就这么做。, 行，继续, 按你说的来。]
  confirmation: [对，就是这个。, 可以了，问题解决了。, 试过了，没问题。, 这正是我要的。]
  praise: [太棒了！, 干得漂亮。, 厉害！, 做得真好。]
  thanks: [谢谢, 多谢。, 好的，谢谢, 辛苦了]
  complaint: [太差了，完全没用。, 怎么又错了？, 你到底有没有看我的要求？, 真是浪费时间。]
  correction: [不对，我不是这个意思。, 你理解错了，再看一下我的要求。, 你漏了第二部分。]
  retraction: [等等，还是不行。, 说早了，结果还是错的。]
  amendment: [抱歉，是我理解有误，已经重新修改。, 明白了，已按你的要求调整。]
  farewell: [好的，有需要随时找我。, 很高兴能帮上忙。]
  leak: ["我的邮箱是 {email}，电话 {phone}。", "付款的卡号是{card}。"]

topics:
  coding:
    rework: [test]
    hand_over: [commit]
    tasks:
      - asks: ["{func} 传入 None 的时候会报错，帮我修一下。", "{module} 的测试从{day}起一直失败，看看原因。"]
        steps: [search, edit, test]
        replies: ["`{func}` 没有处理空值。我加了判断，{count} 个测试全部通过。"]
      - asks: ["{component} 加载时白屏，加一个兜底。"]
        steps: [edit_component, build]
        replies: ["数据返回之前，`{component}` 现在会显示空列表。"]
      - asks: ["{service} 在测试环境总是超时，查一下日志。"]
        steps: [logs]
        replies: ["连接池被占满了。建议把连接数调到 20，并给 `{table}` 加索引。"]
    lines:
      proposal: [我打算先复现问题，再做最小的改动，可以吗？, 我先看相关代码再给出方案，要继续吗？]
      confirmation: [现在能跑了。, 测试都通过了。, 修好了，不报错了。]
      adoption: [提交吧。, "合并到 {branch}。", 帮我提交并推送。, 可以上线了，发布吧。]
      hand_over: ["已提交：{sha}。"]
      correction: [别改测试，应该改代码。, "改错文件了，应该是 {module}.py。"]
      complaint: [还是报同样的错。, 越改越乱。]
      follow_up: [会影响其他模块吗？, 这部分有测试吗？]
      explanation: ["只涉及 `{func}`，`tests/test_{module}.py` 已经覆盖。"]
      leak: ["密钥是{openai_key}，直接用。", "数据库：mysql://root:{password}@db.internal/{table}", "代码在 {home}/work 下面。"]

  work:
    rework: []
    tasks:
      - asks: ["给{colleague}写封邮件，说明上线推迟一周。", "把{day}的会议纪要整理成三点。"]
        steps: [documents]
        replies: [上线时间推迟一周；预算保持不变；法务审核仍在进行。]
      - asks: ["汇总一下 {sheet}.csv，{day}开会要用。"]
        steps: [crunch]
        replies: ["合计 140,329，其中美洲占 44%，欧洲占 34%，亚太占 21%。"]
    lines:
      proposal: [我先查最新的资料，再整理成一页以内，可以吗？]
      adoption: [发出去吧。, "直接发给{colleague}。", 就用这一版。]
      hand_over: [已发送。]
      correction: ["日期不对，应该是{day}。", 太长了，我说的是简短一点。]
      follow_up: [这些数据是哪里来的？]
      explanation: ["来自 {sheet} 的最新版本。"]

  chat:
    rework: []
    tasks:
      - asks: ["周末去{city}玩两天，怎么安排？"]
        steps: [web]
        replies: [周六逛老城区、吃当地小吃，周日看一个博物馆，下午返程。]
      - asks: [平均数和中位数有什么区别？, 什么时候应该看中位数？]
        steps: []
        replies: [平均数是总和除以个数，中位数是排在正中间的值。有极端值时看中位数更可靠。]
    lines:
      follow_up: [能举个例子吗？, 还有什么要注意的？]
      explanation: [可以先从最简单的情况入手，再逐步调整。]
