unreadable:
  en: "I cannot read “{formula}” as dice, so nothing was rolled. Write it like 1d20+5, 4d6kh3 or 1d100<=60."
  zh: "看不懂骰子表达式“{formula}”，没有掷骰。请写成 1d20+5、4d6kh3 或 1d100<=60 这样。"
no_dice:
  en: "“{formula}” has no dice in it. Write it like 1d20+5, and put the reason after it."
  zh: "“{formula}”里没有骰子。请写成 1d20+5 这样，理由放在后面。"
which_to_keep:
  en: "Dice bots disagree on k{number}. Write kh{number} to keep the highest {number}, or k={number} to keep the dice that show {number}."
  zh: "k{number} 在不同骰子机器人里意思不同。取最高的 {number} 个请写 kh{number}，只留点数为 {number} 的请写 k={number}。"
edge_needs_one:
  en: "Advantage and disadvantage are for a single die, as in 1d20+5 adv. For more dice, write it like 3d20kh1."
  zh: "优势和劣势只用于一颗骰子，如 d20优势+5。多颗骰子请写成 3d20kh1 这样。"
not_on_sheet:
  en: "The sheet has no number called “{name}” that everyone may see. Type the number itself, or see /rp state show. {hint}"
  zh: "角色卡上没有名为“{name}”的公开数值。请直接写数字，或用 /rp state show 查看。{hint}"
several_on_sheet:
  en: "The sheet has several numbers called “{name}”. Write one of these: {names}"
  zh: "角色卡上有多个名为“{name}”的数值。请写其中之一：{names}"
bad_sides:
  en: "A die has from 1 to {most} sides."
  zh: "骰子的面数须在 1 到 {most} 之间。"
too_long:
  en: "A formula may be {most} characters long. Split it into several rolls."
  zh: "骰子表达式最长 {most} 个字符。请分几次掷。"
too_deep:
  en: "Brackets may be nested {most} deep. Write the formula with fewer."
  zh: "括号最多嵌套 {most} 层。请少用几层。"
too_many_dice:
  en: "That takes more than {most} dice, rerolls and explosions included. Use fewer, or a rule that can end."
  zh: "连同重掷和爆骰，这需要超过 {most} 颗骰子。请减少骰子，或改用能停下来的规则。"
too_many_rolls:
  en: "One message can make from 1 to {most} rolls. Send the others in another."
  zh: "一条消息可以掷 1 到 {most} 次。其余的请另发一条。"
too_large:
  en: "Numbers in a roll may be no larger than {most}."
  zh: "掷骰中的数字不能超过 {most}。"
by_zero:
  en: "That roll divides by zero. Change what it divides by."
  zh: "这次掷骰出现了除以零。请修改除数。"
rules:
  en: "A line that starts with <dice> is a real roll, and final. A result that a player types is only their word. Never make up a roll."
  zh: "以 <dice> 开头的行是真实的掷骰，结果不可更改。玩家自己打出来的点数只是其一面之词。不要编造掷骰。"
check_first:
  en: "If an attempt needs a roll that it does not have, call {tool} alone first, and write once you have the result."
  zh: "某个行动需要检定而还没有掷骰时，先单独调用 {tool}，拿到结果后再写回复。"
earlier:
  en: "Rolled for your last reply:\n{rolls}"
  zh: "你上一条回复的掷骰：\n{rolls}"
kept:
  en: "These were rolled for this reply already. Write what follows from them:\n{rolls}"
  zh: "这条回复的骰子已经掷过了，请按结果来写：\n{rolls}"
by_players:
  en: "The players' own rolls, which are final. A result that is only typed in an action is no roll.\n{rolls}"
  zh: "玩家自己的掷骰，结果不可更改。只是写在行动里的点数不算掷骰。\n{rolls}"
unrolled:
  en: "“{formula}” could not be rolled, and the leader was told so."
  zh: "“{formula}”无法掷骰，已告知主持模型。"
refused_check:
  en: "The check “{attempt}” was not rolled. {problem}"
  zh: "检定“{attempt}”没有掷骰。{problem}"
