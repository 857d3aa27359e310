# Why an item of a proposal was not written.
version:
  en: "the schema version must be 2"
  zh: "schemaVersion 必须是 2"
no_lists:
  en: "it has none of events, stateChanges, memories and uncertainties"
  zh: "没有 events、stateChanges、memories、uncertainties 中的任何一项"
not_list:
  en: "it must be a list"
  zh: "必须是列表"
too_many:
  en: "a turn takes at most {detail} items"
  zh: "每回合最多 {detail} 项"
missing_field:
  en: "“{detail}” is missing"
  zh: "缺少“{detail}”"
extra_field:
  en: "“{detail}” cannot be given here"
  zh: "这里不能写“{detail}”"
bad_field:
  en: "“{detail}” is of the wrong kind, or past its limit (scores are 0 to 1; texts and values take 1,000 characters)"
  zh: "“{detail}”的类型不对或超出限制（分数在 0 到 1 之间；文字和值最多 1000 字）"
no_value:
  en: "{detail} needs a value"
  zh: "{detail} 需要一个 value"
needs_field:
  en: "{detail} needs a field, such as gold"
  zh: "{detail} 需要具体字段，例如 gold"
path:
  en: "{detail} cannot be written; a path is appearance, location, inventory, conditions, goals, questFlags, relationship or knowledge, and up to four short names"
  zh: "不能写入 {detail}；路径只能是 appearance、location、inventory、conditions、goals、questFlags、relationship 或 knowledge，后面最多跟四段短名字"
location_field:
  en: "{detail} cannot be written; use /location, which has no fields"
  zh: "不能写入 {detail}；location 没有下级字段，请用 /location"
subject:
  en: "“{detail}” is no persona or player of this story, or fits more than one"
  zh: "“{detail}”不是这个故事里的角色或玩家，或者不止一人符合"
no_evidence:
  en: "it quotes nothing"
  zh: "没有引文"
not_verbatim:
  en: "its quote, “{detail}”, is not in this turn word for word"
  zh: "引文“{detail}”与本回合的原文对不上"
unsure:
  en: "its confidence, {detail}, is under 0.5"
  zh: "置信度 {detail} 低于 0.5"
stale_from:
  en: "“from” is not the present value ({detail})"
  zh: "“from”不是当前的值（{detail}）"
nothing_to_remove:
  en: "that is not there to remove ({detail})"
  zh: "没有可以移除的内容（{detail}）"
moved_on:
  en: "{detail} has been changed since that turn"
  zh: "{detail} 在该回合之后被改过"
pending:
  en: "it was sent to a moderator as #{detail}"
  zh: "已作为 #{detail} 交给管理员审批"
event_refused:
  en: "it rests on an event that was not recorded"
  zh: "它所依据的事件没有记下"
not_a_number:
  en: "that is no number to count with ({detail})"
  zh: "那不是可以加减的数字（{detail}）"
no_amount:
  en: "{detail} needs one clear amount, such as 3"
  zh: "{detail} 需要一个明确的数目，例如 3"
too_little:
  en: "that is more than there is ({detail})"
  zh: "超出了现有的数目（{detail}）"
several_parties:
  en: "this payment has several receivers, so give “to” as well, or reject it and use /rp state set"
  zh: "这笔往来有多个收方：请同时写上“to”，或拒绝后用 /rp state set 记录"
no_payment:
  en: "“payer” and “to” are for a belonging that passes between two different people"
  zh: "“payer”和“to”只用于在两个不同的人之间转手的物品"
queue_full:
  en: "too many items wait for review already (the limit is {detail})"
  zh: "待审项太多（上限是 {detail}）"
unreadable_command:
  en: "the command cannot be read: {detail}"
  zh: "无法读取这条命令：{detail}"
no_variable:
  en: "the card has no such value ({detail})"
  zh: "角色卡没有这个变量（{detail}）"
read_only_variable:
  en: "the value is read-only ({detail})"
  zh: "这个变量是只读的（{detail}）"
takes_no_members:
  en: "the card lets nothing be added there ({detail})"
  zh: "角色卡不允许在这里新增（{detail}）"
needs_a_key:
  en: "a new member there needs a name ({detail})"
  zh: "在这里新增需要一个名称（{detail}）"
needs_a_number:
  en: "the value must be a number ({detail})"
  zh: "这个变量的值必须是数字（{detail}）"
holds_no_number:
  en: "only a number or a date can be added to ({detail})"
  zh: "只有数字或日期可以增减（{detail}）"
values_too_large:
  en: "the card's values would be too large, or nested too deeply"
  zh: "角色卡的变量会过大，或嵌套过深"
