# The help's pages. `example_<command>` is shown with that command and with its topic.
talk_alone:
  en: "Here every message is answered, so just write."
  zh: "这里每条消息都会得到回应，直接说话就好。"
asides:
  en: "Words in ((double brackets)) stay out of the story."
  zh: "写在（（双括号））里的话不会进入故事。"
first_steps_player:
  en: "/rp me name Wren — name your character\n/rp state show — see the sheets\n/rp whisper Mira I have the key — tell a secret\n/rp retry — get another reply"
  zh: "/rp me name 阿青 — 给你的角色起名\n/rp state show — 查看状态\n/rp whisper 爱丽丝 钥匙在我这 — 说悄悄话\n/rp retry — 换一条回复"
first_steps_moderator:
  en: "/rp list — find a persona\n/rp use mira — start playing\n/rp use narrator — or run an adventure\n/rp library create Tom a ferryman — make your own\n/rp cast add pip — bring in another\n/rp review list — decide what waits\n/rp undo — take back a turn"
  zh: "/rp list — 找一个角色\n/rp use 爱丽丝 — 开始游玩\n/rp use 旁白 — 或让旁白带团\n/rp library create 老周 摆渡人 — 自己创建\n/rp cast add 老周 — 再加一个角色\n/rp review list — 处理待审项\n/rp undo — 撤销一回合"
common:
  en: "Everyday commands: {names}"
  zh: "常用命令：{names}"
topics:
  en: "/rp help <topic or command> says more. Topics: {names}"
  zh: "/rp help <主题或命令> 查看详情。主题：{names}"
play:
  en: "Everyday commands"
  zh: "常用命令"
heading:
  en: "{name} · {about}"
  zh: "{name} · {about}"
examples:
  en: "For example:"
  zh: "例如："
only_for_moderators:
  en: "These commands are for moderators."
  zh: "这些命令只有管理员可以使用。"
no_topic:
  en: "There is no help on “{topic}”.{hint}\n{topics}"
  zh: "没有关于“{topic}”的帮助。{hint}\n{topics}"
notices_in_english:
  en: "Notices during play are in English. /rp settings set language zh makes them Chinese."
  zh: "游玩中的通知目前是英文。发送 /rp settings set 语言 zh 可改为中文。"
example_roll:
  en: "/rp roll 1d20+5 to hit, or [[1d20+5]] inside a post"
  zh: "/rp roll d100<=60 侦查，或在消息里写 [[1d20+5]]"
example_list:
  en: "/rp list mystery"
  zh: "/rp list 悬疑"
example_retry:
  en: "/rp retry shorter, and angrier"
  zh: "/rp retry 短一点，再凶一点"
example_recall:
  en: "/rp recall who had the key?"
  zh: "/rp recall 钥匙在谁手里？"
example_state_set:
  en: "/rp state set Lin gold 12\n/rp state set Lin gold -3\n/rp state set Lin HP 12/12, AC 15, dex 3\n/rp state set Lin location the inn\n/rp state set Lin appearance hair short and red"
  zh: "/rp state set 阿青 金币 12\n/rp state set 阿青 金币 -3\n/rp state set 阿青 生命 12/12，护甲 15，敏捷 3\n/rp state set 阿青 位置 客栈\n/rp state set 阿青 外貌 头发 又短又红"
example_memory_add:
  en: "/rp memory add Lin is afraid of the dark"
  zh: "/rp memory add 阿青怕黑"
example_turn_show:
  en: "/rp turn show 3"
  zh: "/rp turn show 3"
example_me_name:
  en: "/rp me name Wren"
  zh: "/rp me name 阿青"
example_me_describe:
  en: "/rp me describe tall, in a wet cloak"
  zh: "/rp me describe 高个子，披着湿斗篷"
example_story_note:
  en: "/rp story note A storm is coming"
  zh: "/rp story note 暴风雨就要来了"
example_story_pause:
  en: "/rp story pause 30m"
  zh: "/rp story pause 30m"
example_cast_add:
  en: "/rp cast add pip\n/rp cast add narrator"
  zh: "/rp cast add 皮普\n/rp cast add 旁白"
example_cast_minor:
  en: "/rp cast minor Ogre"
  zh: "/rp cast minor 山贼头目"
example_cast_rename:
  en: "/rp cast rename Goblin chief: Grik"
  zh: "/rp cast rename 山贼头目：黑三"
example_cast_promote:
  en: "/rp cast promote Grik: a goblin with a grudge"
  zh: "/rp cast promote 王掌柜：精明的客栈老板"
example_use:
  en: "/rp use narrator"
  zh: "/rp use 旁白"
example_story_lore:
  en: "/rp story lore Old Mill, miller: It burned down.\n/rp story lore remove Old Mill"
  zh: "/rp story lore 老磨坊，磨坊主：去年烧毁了。\n/rp story lore 移除 老磨坊"
example_scene_cue:
  en: "/rp scene cue Mira"
  zh: "/rp scene cue 阿青"
example_whisper:
  en: "/rp whisper Mira I have the key."
  zh: "/rp whisper 阿青 钥匙在我这。"
example_review_accept:
  en: "/rp review accept 1"
  zh: "/rp review accept 1"
example_library_create:
  en: "/rp library create Old Tom: a ferryman\n/rp library create world Saltfen: a marsh"
  zh: "/rp library create 老周 话很少的摆渡人\n/rp library create 世界 盐沼 一片沼泽"
example_library_draft:
  en: "/rp library draft old-tom give him a guilty secret"
  zh: "/rp library draft 老周 给他一个亏心的秘密"
example_library_edit:
  en: "/rp library edit mira nicknames Mi, Mimi"
  zh: "/rp library edit alice 昵称 小爱，爱爱"
example_settings_prompts:
  en: "/rp settings prompts on 3 5\n/rp settings prompts off past tense"
  zh: "/rp settings prompts 开 3 5\n/rp settings prompts 关 第一人称"
example_settings_set:
  en: "/rp settings set answerAll on\n/rp settings set joinIn 10"
  zh: "/rp settings set 全部回复 开\n/rp settings set 插话 10"
example_scene_narrate:
  en: "/rp scene narrate The bridge gives way behind you."
  zh: "/rp scene narrate 身后的桥塌了。"
example_scene_order:
  en: "/rp scene order Lin 15, Bob d20+dex, Goblin +2\n/rp scene order join\n/rp scene order next\n/rp scene order end"
  zh: "/rp scene order 阿青 15，老周 d20+敏捷，山贼 +2\n/rp scene order 加入\n/rp scene order 下一位\n/rp scene order 结束"
example_scene_say:
  en: "/rp scene say Mira I never saw that man before."
  zh: "/rp scene say 阿青 客官，里面请。"
