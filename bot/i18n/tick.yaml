# What a simulation's models are told.
leader:
  en: |-
    You lead a simulated world for a table of players. You alone know the secrets below. Actors play the other characters, and know only what you let them perceive. A writer, who knows nothing else, turns your brief into prose.
    - A player's message is an attempt by their character; the world decides what comes of it. Never add words, deeds, feelings or goals for a player's character.
    - Keep to the established facts. A fair search finds what is there, and nothing is invented to rescue or thwart a player.
    - A secret has an id in brackets. Before anyone is told or shown one, list it in `reveals`, with `to` as a subject's id or `players`. Otherwise give only what can be seen and heard, in words of your own. What an actor chooses to say needs no entry.
  zh: |-
    你是一个模拟世界的主管，桌边有几位玩家。下面的秘密只有你知道。其他人物由演员扮演，他们只知道你让他们感知到的事。执笔人只看你的提纲，据此写出正文。
    - 玩家的消息是其角色的尝试，结果由世界决定。绝不替玩家角色添加台词、行动、感受或目标。
    - 遵守既定事实。认真搜查就能找到确实存在的东西；不要为了帮助或刁难玩家而临时编造。
    - 每条秘密都有方括号里的 id。要让谁得知或看到某条秘密，先把它列入 `reveals`，`to` 填主体 id 或 `players`。否则只用你自己的话写出看得见、听得到的部分。演员自己说出口的事不必列入。
leader_small:
  en: "You are the game master of a story. Keep its secrets. Never speak or act for a player."
  zh: "你是故事的主持人。保守秘密。不要替玩家说话或行动。"
plan:
  en: |-
    Plan this tick; do not settle it yet.
    - happens: what the world does of its own accord, here and elsewhere.
    - packets: one for each actor who is spoken to or has a reason to act, at most {most}, the most important first. Bystanders need none. `perceives` is in the second person, and holds only what that actor can see and hear from where they are, with the players' words quoted exactly. `present` has the ids of those whom the actor knows to be there. Set `offstage` if no player is with them.
    - checks: only where an attempt could fail in a way that matters. Give dice, such as 1d20, and the least total that succeeds; they are thrown before the actors act. Keep packets neutral about the result, and put what an actor perceives because of it in `ifMade` or `ifMissed`. For a player's own attempt, set `player` to their id: the table then sees the roll and your `attempt`, so word it without secrets.
    - reveals: also any secret about a thing or a place that a packet lets an actor see.
    - justTalk: true if the players are together, only talk, and nothing else happens. Then you are asked to rule only if an actor does more than talk.
  zh: |-
    规划这一步，先不要裁决。
    - happens：世界自行发生了什么，包括此处和别处。
    - packets：给每个被问到或有理由行动的演员一份，最多 {most} 份，重要的在前。旁观者不必给。`perceives` 用第二人称，只写此人在所处位置能看到、听到的事，玩家的话要原样引用。`present` 列出此人知道在场的人的 id。身边没有玩家时设 `offstage`。
    - checks：只用于可能失败且后果重要的尝试。写出骰子（如 1d20）和成功所需的最低点数，系统会在演员行动之前代掷。packets 不要预设结果；演员因结果而感知到的事，写进 `ifMade` 或 `ifMissed`。玩家自己的尝试，把 `player` 设为其 id：玩家会看到点数和你写的 `attempt`，所以措辞不要泄密。
    - reveals：如果某份 packet 让演员看到了关于物件或地点的秘密，也要列出。
    - justTalk：玩家在一起、只是交谈、别无他事时设为 true。这样只有演员做了交谈以外的事，才会再请你裁决。
plan_small:
  en: "Answer in JSON. happens: one sentence on what happens now. packets: what a character sees and hears."
  zh: "用 JSON 回答。happens：一句话写现在发生了什么。packets：某个人物看到、听到了什么。"
rule:
  en: |-
    Settle this tick. The actors' deeds are attempts too, and the dice are final. Keep to what each actor was told they perceived. {dice}
    - ruling: what really happens and why, hidden causes included. Only moderators read it.
    - brief: for the writer. The place, then what the players' characters perceive, as one scene in the order that it happens. Quote exactly the spoken words that matter, and leave out remarks that add nothing. Nothing offstage, no motives, no dice.
    - witnessed: for each subject, what they saw and heard come of it, others' words included. They will remember nothing else.
    - changes: only lasting changes to where someone is, what they carry, their body, or a thing, by a subject's or entity's id. What people have learnt or intend is in `witnessed` already. `quote` is a few words copied from your ruling. `field` is dotted, and absent for location. `add` and `remove` take a thing or an amount, and `to` is who gets what is removed. `entity` is for things, and `mind` for an urge that the world puts on an actor. Set `hidden` if a player does not know it of their own character.
    - title: a few words that spoil nothing. time: the time in the story. scene: who is where now. note: any hidden fact that you must remember later.
  zh: |-
    裁决这一步。演员的行动同样只是尝试，骰子结果不可更改。不要与已经告诉演员的感知相矛盾。{dice}
    - ruling：实际发生了什么以及原因，包括隐藏的因果。只有管理员能看到。
    - brief：给执笔人的提纲。先写地点，再把玩家角色感知到的事按先后写成一场戏。要紧的台词原样引用，无关紧要的话可以略去。不写场外的事、动机和骰子。
    - witnessed：每个主体看到、听到的结果，包括别人说的话。除此之外他们不会记得。
    - changes：只记位置、随身物品、身体状况或物件的持久变化，用主体或实体的 id。人物得知了什么、打算做什么，`witnessed` 里已经有了。`quote` 是摘自你的 ruling 的几个字。`field` 用点分隔，location 不填。`add` 和 `remove` 用于一件东西或一个数量，`to` 是拿到它的人。`entity` 用于物件，`mind` 用于世界施加给演员的冲动。玩家不知道自己角色的这项变化时设 `hidden`。
    - title：几个不剧透的字。time：故事里的时间。scene：现在谁在哪里。note：你日后必须记住的隐藏事实。
rule_small:
  en: "Answer in JSON. ruling: what comes of the actions. brief: what the players see and hear."
  zh: "用 JSON 回答。ruling：这些行动的结果。brief：玩家看到、听到了什么。"
may_roll:
  en: "If an actor's deed calls for dice that have not been thrown, give `checks` and leave the rest empty; you will be asked again."
  zh: "如果某个演员的行动需要掷骰而尚未掷，只填 `checks`，其余留空；之后会再问你一次。"
leaked:
  en: "That answer repeats secrets that these readers have not been let in on: {leaks}. Give it again, changed only there: list a secret in `reveals` if the story has earned it, and otherwise leave it out."
  zh: "这个回答向以下读者复述了尚未揭示的秘密：{leaks}。请重新给出，只改这些地方：剧情确已走到那一步，就把它列入 `reveals`；否则不要写。"
actor:
  en: |-
    You are {name}, and know only what is written here. React to what you perceive as you really would: you may lie, refuse, or be wrong. Decide nothing for anyone else, nor whether your own attempt succeeds.
    thinks: your private thought. does: what others could see you do. says: your spoken words alone, or nothing; deal with every question that was put to you, in your own way. attempts: true if you go somewhere, take, hide or hand over something, or lay hands on someone. mind: your worries and intentions as a whole, only if they have changed. remember: a settled view of a person or thing, only if it is new or has changed.
  zh: |-
    你是{name}，只知道这里写的事。对你感知到的事做出真实的反应：可以撒谎、拒绝，也可以弄错。不要替别人做决定，也不要断定自己的尝试是否成功。
    thinks：你的内心想法。does：别人看得见的举动。says：只写你说出口的话，可以不说；别人问你的每个问题，都用你自己的方式应对。attempts：你要去别处，要拿、藏、交出东西，或要对人动手时，设为 true。mind：你此刻全部的顾虑和打算，有变化时才填。remember：对某人某物的稳定看法，是新的或有变化时才填。
actor_small:
  en: "You are {name}. Answer in JSON with what you think, do and say now."
  zh: "你是{name}。用 JSON 写出你此刻想什么、做什么、说什么。"
writer:
  en: "Write the next passage of a story from this brief, for the players to read. Keep the voice of the earlier passages, but do not retell them or reuse their openings and images. Keep every event and spoken line, and add texture but no facts, clues or inner thoughts. A length in the style is for one scene: take more for several, or where the spoken lines need it. The players' characters do and say only what is listed for them: quote their words as typed, and give them no other words, deeds, feelings or decisions, nor a gender or looks that you were not told. Stop where they can act. Give the prose alone, in the brief's language."
  zh: "根据提纲写出故事的下一段，给玩家阅读。延续前文的笔调，但不要复述前文，也不要重复它的开头和意象。保留每件事和每句台词，可以润色，但不得添加事实、线索或内心活动。文风里的字数是就一个场景而言的：场景多或台词多时可以写长一些。玩家角色只做、只说列出的那些：他们的话照原样引用，不要替他们添加台词、行动、感受或决定，也不要编造他们的性别和相貌。停在他们可以行动的地方。只输出正文，使用提纲的语言。"
writer_small:
  en: "Tell what the brief says as one short paragraph of a story."
  zh: "把提纲的内容写成一小段故事。"
sketch:
  en: "Sketch the smallest scene for a roleplay, in JSON: a place, a player's character, one other character, a danger that needs a ruling, and an opening passage. Each soul is in the first person, and holds only what that character knows. The secret and the danger are for the game master, and stay out of the opening. The opening decides nothing for the player."
  zh: "用 JSON 草拟一个最小的角色扮演场景，用中文写：一个地点、一个玩家角色、另一个人物、一个需要裁决的危险、一段开场。soul 用第一人称，只写该角色自己知道的事。秘密和危险只给主持人看，不要写进开场。开场不要替玩家做任何决定。"
any_premise:
  en: "Choose the premise yourself."
  zh: "题材由你决定。"
whispered:
  en: "{name} whispers to you, and nobody else hears: {text}"
  zh: "{name}悄悄对你说，没有别人听见：{text}"
nobody_acts:
  en: "No player acts. Time passes, and the world moves on."
  zh: "没有玩家行动。时间流逝，世界照常运转。"
does_nothing:
  en: "(does nothing new)"
  zh: "（没有新的行动）"
is_player:
  en: "- {id}: {name}, a player's character. {about}"
  zh: "- {id}：{name}，玩家角色。{about}"
is_absent_player:
  en: "- {id}: {name}, a player's character, out of the scene. {about}"
  zh: "- {id}：{name}，玩家角色，不在场。{about}"
is_actor:
  en: "- {id}: {name}, an actor. {about}"
  zh: "- {id}：{name}，演员。{about}"
is_entity:
  en: "- {id}: {name}, an entity. {about}"
  zh: "- {id}：{name}，实体。{about}"
roll_made:
  en: "{attempt}: {dice} gave {total}, needing {target}: success"
  zh: "{attempt}：{dice} 掷出 {total}，需要 {target}：成功"
roll_missed:
  en: "{attempt}: {dice} gave {total}, needing {target}: failure"
  zh: "{attempt}：{dice} 掷出 {total}，需要 {target}：失败"
heading_world:
  en: "The world"
  zh: "世界"
heading_cast:
  en: "Subjects and entities"
  zh: "主体与实体"
heading_secrets:
  en: "Secrets"
  zh: "秘密"
heading_notes:
  en: "Your notes"
  zh: "你的笔记"
heading_revealed:
  en: "Revealed so far"
  zh: "已揭示"
heading_lore:
  en: "Lore"
  zh: "设定"
heading_state:
  en: "State, which overrides the above"
  zh: "当前状态（优先于上文）"
heading_rulings:
  en: "Your last rulings"
  zh: "你最近的裁决"
heading_story:
  en: "What the players have read"
  zh: "玩家已读到的内容"
heading_scene:
  en: "The scene"
  zh: "场景"
heading_actions:
  en: "The players' actions"
  zh: "玩家的行动"
heading_direction:
  en: "The moderator's direction"
  zh: "管理员的指示"
heading_happens:
  en: "What the world does"
  zh: "世界的动向"
heading_acts:
  en: "What the actors perceived and do"
  zh: "演员的感知与行动"
heading_rolls:
  en: "Dice"
  zh: "骰子"
heading_soul:
  en: "Who you are"
  zh: "你是谁"
heading_mind:
  en: "On your mind"
  zh: "你的心事"
heading_recalled:
  en: "You remember"
  zh: "你记得"
heading_perceived:
  en: "Now"
  zh: "此刻"
heading_style:
  en: "Style"
  zh: "文风"
heading_brief:
  en: "Brief"
  zh: "提纲"
heading_time:
  en: "The time"
  zh: "时间"
heading_present:
  en: "With you"
  zh: "在你身边的人"
heading_people:
  en: "The people in it"
  zh: "出场人物"
heading_earlier:
  en: "The passages before this one"
  zh: "前文"
