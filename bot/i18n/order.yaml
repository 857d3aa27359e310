# The turn order.
none:
  en: "No turn order is being kept. To keep one:\n{examples}"
  zh: "现在没有行动顺序。用法：\n{examples}"
unclear:
  en: "The order is unchanged. Give names with their scores, or one of next, back, join, roll, add, remove, ping and end:\n{examples}"
  zh: "顺序没有变化。请写出名字和先攻值，或者：下一位、上一位、加入、掷骰、添加、移除、提醒、结束。\n{examples}"
round:
  en: "⚔ Round {round}"
  zh: "⚔ 第 {round} 轮"
current:
  en: "▶ {who}"
  zh: "▶ {who}"
waiting:
  en: "▹ {who}"
  zh: "▹ {who}"
turn:
  en: "⚔ Round {round} · {name}'s turn · next: {then}"
  zh: "⚔ 第 {round} 轮 · 轮到{name} · 下一位：{then}"
ended:
  en: "⚔ The turn order has ended, in round {round}."
  zh: "⚔ 行动顺序在第 {round} 轮结束。"
ping:
  en: "It is {name}'s turn."
  zh: "轮到{name}了。"
pinged:
  en: "You will be pinged here when your turn comes. /rp scene order ping off stops that."
  zh: "轮到你时会在这里@你。用 /rp scene order 提醒 关 可以取消。"
not_pinged:
  en: "You will not be pinged here."
  zh: "这里不会再@你。"
cannot_ping:
  en: "The bot cannot ping anyone here. /rp scene order shows whose turn it is."
  zh: "机器人在这里无法@任何人。/rp scene order 可查看轮到谁。"
not_your_turn:
  en: "It is {name}'s turn, which you cannot end. Ask a moderator."
  zh: "现在轮到{name}，你不能结束这个回合。请找管理员。"
moved_on:
  en: "That turn is over already. /rp scene order shows whose it is now."
  zh: "那个回合已经结束了。/rp scene order 可查看现在轮到谁。"
has_joined:
  en: "You are in the order already. A moderator can change your score."
  zh: "你已经在顺序里了。管理员可以修改你的先攻值。"
not_in_it:
  en: "“{name}” is not in the order.{hint}"
  zh: "“{name}”不在顺序里。{hint}"
at_the_start:
  en: "This is the first turn of the first round."
  zh: "现在已经是第一轮的第一位了。"
nobody_to_roll:
  en: "Nobody lacks a score. Name those to roll for: /rp scene order roll Lin, Goblin"
  zh: "没有人缺先攻值。请写出要为谁掷骰：/rp scene order 掷骰 阿青，山贼"
twice:
  en: "The order is unchanged: “{name}” is named twice. Write Goblin A and Goblin B, or put a score after each number: Goblin 1 14, Goblin 2 9."
  zh: "顺序没有变化：“{name}”出现了两次。请写成山贼甲、山贼乙，或在编号后再写先攻值：山贼 1 14，山贼 2 9。"
too_many:
  en: "The order is unchanged: it holds from 1 to {most}. Give a group one place."
  zh: "顺序没有变化：顺序里可以有 1 到 {most} 位。可以让一群人共用一个位置。"
one_roll:
  en: "The order is unchanged: a score takes one roll, such as d20+3."
  zh: "顺序没有变化：先攻值只能掷一次，例如 d20+3。"
button_next:
  en: "End turn"
  zh: "下一位"
button_join:
  en: "Join"
  zh: "加入"
button_ping:
  en: "Ping me"
  zh: "提醒我"
prompt:
  en: "Turn order, round {round}: {names}. It is {name}'s turn, and then {then}'s. Others may speak, but act only on their own turn, those whom you play included. If a player acts out of turn, show them about to do it and leave the result for their turn, unless it is a reaction, the dice are thrown already or the game master allows it. The table moves the order on; do not list it."
  zh: "行动顺序，第 {round} 轮：{names}。现在轮到{name}，之后是{then}。其他人可以说话，但只能在自己的回合行动，你扮演的人也一样。玩家抢先行动时，只写到其正要动手，结果留到其回合；反应动作、已经掷了骰或主持人允许的除外。顺序由玩家推进，不要复述。"
