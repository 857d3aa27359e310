# Facts as the channel is told of them.
event:
  en: "{summary}"
  zh: "{summary}"
memory:
  en: "{name} remembers “{summary}”"
  zh: "{name}记得“{summary}”"
for_now:
  en: "{what} (for now)"
  zh: "{what}（暂时）"
lapsed:
  en: "⏳ {what}"
  zh: "⏳ {what}"
and:
  en: "{first} · {second}"
  zh: "{first} · {second}"
is:
  en: "{name}: {what}"
  zh: "{name}：{what}"
value_none:
  en: "none"
  zh: "无"
value_true:
  en: "yes"
  zh: "是"
value_false:
  en: "no"
  zh: "否"
pair:
  en: "{name} {value}"
  zh: "{name} {value}"
titled:
  en: "{title}: {value}"
  zh: "{title}：{value}"
explained:
  en: "{title} — {value}"
  zh: "{title}——{value}"
aside:
  en: "{what} ({remark})"
  zh: "{what}（{remark}）"
toward:
  en: "{aspect} toward {other}"
  zh: "对{other}的{aspect}"
amount:
  en: "{name} {amount} {what}"
  zh: "{name} {amount} {what}"
unclear_amount:
  en: "{name} {sign}? {what} (“{words}”)"
  zh: "{name} {sign}? {what}（“{words}”）"
more:
  en: "and {count} more"
  zh: "另有 {count} 项"
shift:
  en: "{name}'s {what} {amount}"
  zh: "{name}：{what} {amount}"
loses:
  en: "{name} loses {what}"
  zh: "{name}失去{what}"
gains:
  en: "{name} gains {what}"
  zh: "{name}得到{what}"
ends:
  en: "Ended for {name}: {what}"
  zh: "{name}：{what}（已解除）"
moves:
  en: "{name} → {place}"
  zh: "{name} → {place}"
goals:
  en: "{name}'s goal: {what}"
  zh: "{name}的目标：{what}"
knowledge:
  en: "{name} learns: {what}"
  zh: "{name}得知：{what}"
questFlags:
  en: "{name}'s progress: {what}"
  zh: "{name}的进展：{what}"
turns:
  en: "{name}'s {what}: {before} → {after}"
  zh: "{name} {what}：{before} → {after}"
has:
  en: "{name}'s {what}: {value}"
  zh: "{name} {what}：{value}"
word_feelings:
  en: "feelings"
  zh: "关系"
word_trust:
  en: "trust"
  zh: "信任"
word_affection:
  en: "affection"
  zh: "好感"
word_fear:
  en: "fear"
  zh: "畏惧"
word_respect:
  en: "respect"
  zh: "敬意"
word_suspicion:
  en: "suspicion"
  zh: "怀疑"
word_gold:
  en: "gold"
  zh: "金币"
word_hair:
  en: "hair"
  zh: "头发"
word_clothing:
  en: "clothing"
  zh: "衣着"
