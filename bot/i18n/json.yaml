# Commands that take JSON, and their forms. Discord allows 45 characters for a title or a field.
invalid:
  en: "The JSON has a mistake at line {line}, column {column}: {cause} Nothing was written."
  zh: "JSON 第 {line} 行第 {column} 列有误：{cause}没有写入任何内容。"
not_object:
  en: "The argument must be one JSON object, such as {{\"value\": 3}}, with ordinary numbers."
  zh: "参数必须是一个 JSON 对象，例如 {{\"value\": 3}}，数字也要是普通的数。"
full_width_space:
  en: "“{character}” is a full-width space ({code}). Use an ordinary one."
  zh: "“{character}”是全角空格（{code}），请改用半角空格。"
full_width_quote:
  en: "{character} is a full-width or curly quote ({code}). Use a straight \"."
  zh: "{character} 是全角引号（{code}），请改用半角的 \"。"
full_width_mark:
  en: "{character} is full-width punctuation ({code}). Use its ASCII form."
  zh: "{character} 是全角标点（{code}），请改用半角。"
line_break:
  en: "a string holds a real line break or tab. Write \\n or \\t instead."
  zh: "字符串里有真正的换行或制表符，请写成 \\n 或 \\t。"
single_quote:
  en: "JSON has no single quotes. Use \"."
  zh: "JSON 不能用单引号，请改用 \"。"
syntax:
  en: "something is missing or out of place. Check the quotes, commas and brackets."
  zh: "这里缺了或多了内容。请检查引号、逗号和括号。"
refused:
  en: "Nothing was written: {reason}."
  zh: "没有写入任何内容：{reason}。"
example:
  en: "Add the details as JSON, like this:\n/rp {command} {example}"
  zh: "请用 JSON 写出内容，例如：\n/rp {command} {example}"
title_state_set:
  en: "Set a fact"
  zh: "设定状态"
title_state_correct:
  en: "Correct a fact"
  zh: "更正状态"
title_event_add:
  en: "Add an event"
  zh: "添加事件"
title_memory_add:
  en: "Add a memory"
  zh: "添加记忆"
title_review_amend:
  en: "Amend the change"
  zh: "修改待审变化"
title_turn_repair:
  en: "Repair the turn"
  zh: "修复回合"
field_path:
  en: "Path, such as /inventory/gold"
  zh: "路径，例如 /inventory/gold"
field_value:
  en: "Value"
  zh: "值"
field_from:
  en: "The value it has now"
  zh: "当前的值"
field_subject:
  en: "Whose (empty for the persona)"
  zh: "属于谁（留空为角色）"
field_to:
  en: "Who receives it"
  zh: "交给谁"
field_payer:
  en: "Who pays it, if anyone"
  zh: "由谁付出（可留空）"
field_op:
  en: "replace, add or remove"
  zh: "replace、add 或 remove"
field_reason:
  en: "Reason"
  zh: "理由"
field_durability:
  en: "persistent or temporary"
  zh: "persistent（持久）或 temporary（暂时）"
field_summary:
  en: "Summary"
  zh: "概要"
field_kind:
  en: "Kind, such as arrival"
  zh: "类型，例如 arrival"
field_importance:
  en: "Importance, 0 to 1"
  zh: "重要程度，0 到 1"
field_retrievalKeys:
  en: "Words that recall it, with commas"
  zh: "检索词，用逗号分隔"
field_eventId:
  en: "Its event's id"
  zh: "所属事件的 id"
field_quote:
  en: "Exact words from the turn"
  zh: "本回合的原文引文"
