# What each of `/rp settings` does.
answer_all:
  en: "Answer every message, addressed or not"
  zh: "回复每条消息，不必点名"
answer_actions:
  en: "A narrator answers actions that call nobody"
  zh: "没有点名的行动由旁白回应"
grow_lore:
  en: "Personas propose new lore; unset, only narrators do"
  zh: "角色可以提议新设定；不设置则只有旁白提议"
disable_output_format:
  en: "Ignore the card's outputFormat"
  zh: "忽略角色卡的 outputFormat"
client_side_json_rendering:
  en: "Post the whole JSON instead of its reply field"
  zh: "发送完整的 JSON，而不只是回复字段"
state_persistence:
  en: "Remind personas of their last outputFormat fields"
  zh: "把上一轮的 outputFormat 状态告诉角色"
time_injection:
  en: "Tell personas the real date and time"
  zh: "把现实的日期和时间告诉角色"
time_zone:
  en: "The IANA time zone for the real time and for quiet hours"
  zh: "现实时间和免打扰时段所用的 IANA 时区"
language:
  en: "The language of the bot's own messages"
  zh: "机器人提示信息的语言"
moderator_role:
  en: "A Discord role whose members are moderators too"
  zh: "同样视为管理员的 Discord 身份组"
review_channel:
  en: "A Discord channel for review cards"
  zh: "接收待审卡片的 Discord 频道"
review_policy:
  en: "How much waits for review: relaxed, standard or strict"
  zh: "审批的松紧：宽松、标准或严格"
review_variables:
  en: "Changes to a card's variables wait for review"
  zh: "角色卡变量的变化需要审核"
turn_summary:
  en: "Say what changed after a turn"
  zh: "回合有变化时告知"
speakers:
  en: "The most personas that answer one message"
  zh: "一条消息最多由几个角色回应"
banter:
  en: "A persona who is named in another's reply answers too"
  zh: "角色在别人的回复里被点名时也会回应"
model:
  en: "Which of the operator's models plays here"
  zh: "这里使用机器人主人的哪个模型"
preset:
  en: "The preset in use: an imported one, or one of the operator's ways of sampling"
  zh: "使用哪个预设：导入的预设，或机器人主人配置的采样参数"
join_in:
  en: "A persona joins in unasked after this many messages; 0 is never"
  zh: "没人点名时，每隔这么多条消息插一次话；0 表示从不"
speak_after:
  en: "A persona speaks after a silence this long, such as 3h"
  zh: "冷场这么久之后角色会主动开口，例如 3h"
quiet_hours:
  en: "Hours in which personas speak only when called, such as 23:00-08:00"
  zh: "这段时间里角色只在被叫到时说话，例如 23:00-08:00"
embedding:
  en: "Which of the operator's embedding models a simulation's subjects recall with"
  zh: "模拟中的角色回忆时使用机器人主人的哪个嵌入模型"
open_minds:
  en: "Players and other personas may read a persona's goals and knowledge"
  zh: "玩家和其他角色可以看到角色的目标和所知"
player_retries:
  en: "How often a player may have one reply written again; with any limit, only moderators undo"
  zh: "玩家对一条回复最多重试几次；设置后只有管理员可以撤销"
wait_for:
  en: "Play by post: a reply or tick waits for every player, at most this long (12h), or for everyone without limit"
  zh: "回复或推演先等所有玩家发言：写最长等多久（如 12小时），或写“所有人”一直等"
bubble_wait:
  en: "Seconds that a bare name waits for each further message; unless set, 3 on QQ and 0 elsewhere"
  zh: "只叫了名字时，等下一条消息的秒数；不设置则在 QQ 上为 3，其他平台为 0"
follow_up:
  en: "For this long after a reply, such as 2m, its player is answered without the name"
  zh: "得到回复后的这段时间里不必再叫名字，例如 2分钟"
bubbles:
  en: "A short reply is sent as up to this many messages"
  zh: "简短的回复最多分成几条发送"
pictures:
  en: "How often a persona shows one of its card's pictures: never, rarely, sometimes or always"
  zh: "角色多久发一次角色卡里的图片：从不、很少、有时、总是"
faces:
  en: "Personas may use QQ's small emoticons"
  zh: "角色可以使用 QQ 小表情"
read_aloud:
  en: "Personas that have a voice are read aloud"
  zh: "朗读有声音的角色的台词"
reply_length:
  en: "How long replies are: short, medium, long, or a number of words"
  zh: "回复的长度：短、中、长，或字数"
tense:
  en: "The tense of narration: past or present"
  zh: "叙述的时态：过去、现在"
point_of_view:
  en: "The person of narration: first, second or third"
  zh: "叙述的人称：第一人称、第二人称、第三人称"
avoid_repeats:
  en: "Tell a persona which phrases it keeps repeating"
  zh: "提醒角色它反复使用的说法"
# Values that are words. The first of each is shown, and all can be typed.
value_relaxed:
  en: "relaxed"
  zh: "宽松"
value_standard:
  en: "standard"
  zh: "标准"
value_strict:
  en: "strict"
  zh: "严格"
value_never:
  en: "never"
  zh: "从不"
value_rarely:
  en: "rarely"
  zh: "很少"
value_sometimes:
  en: "sometimes"
  zh: "有时|偶尔"
value_always:
  en: "always"
  zh: "总是|每次"
value_short:
  en: "short|brief"
  zh: "短|简短"
value_medium:
  en: "medium"
  zh: "中|中等|适中"
value_long:
  en: "long"
  zh: "长|详细"
value_past:
  en: "past|past tense"
  zh: "过去|过去时|过去式"
value_present:
  en: "present|present tense"
  zh: "现在|现在时|现在式"
value_first:
  en: "first|first person|1st|1"
  zh: "第一人称|第一|一"
value_second:
  en: "second|second person|2nd|2"
  zh: "第二人称|第二|二"
value_third:
  en: "third|third person|3rd|3"
  zh: "第三人称|第三|三"
value_everyone:
  en: "everyone|everybody|all"
  zh: "所有人|全员|全部|大家"
name_answer_all:
  en: "answerAll"
  zh: "全部回复"
name_answer_actions:
  en: "answerActions"
  zh: "回应行动"
name_grow_lore:
  en: "growLore"
  zh: "积累设定"
name_disable_output_format:
  en: "disableOutputFormat"
  zh: "忽略输出格式"
name_client_side_json_rendering:
  en: "clientSideJsonRendering"
  zh: "发送完整JSON"
name_state_persistence:
  en: "statePersistence"
  zh: "保留输出状态"
name_time_injection:
  en: "timeInjection"
  zh: "现实时间"
name_speakers:
  en: "speakers"
  zh: "回应人数"
name_player_retries:
  en: "playerRetries"
  zh: "玩家重试"
name_reply_length:
  en: "replyLength"
  zh: "回复长度"
name_tense:
  en: "tense"
  zh: "时态"
name_point_of_view:
  en: "pointOfView"
  zh: "人称"
name_avoid_repeats:
  en: "avoidRepeats"
  zh: "避免重复"
name_wait_for:
  en: "waitFor"
  zh: "等待玩家"
name_bubble_wait:
  en: "bubbleWait"
  zh: "连发等待"
name_follow_up:
  en: "followUp"
  zh: "免点名"
name_bubbles:
  en: "bubbles"
  zh: "分条回复"
name_pictures:
  en: "pictures"
  zh: "角色图片"
name_faces:
  en: "faces"
  zh: "小表情"
name_read_aloud:
  en: "readAloud"
  zh: "朗读"
name_banter:
  en: "banter"
  zh: "角色互动"
name_join_in:
  en: "joinIn"
  zh: "插话"
name_speak_after:
  en: "speakAfter"
  zh: "冷场开口"
name_quiet_hours:
  en: "quietHours"
  zh: "免打扰"
name_model:
  en: "model"
  zh: "模型"
name_preset:
  en: "preset"
  zh: "预设"
name_embedding:
  en: "embedding"
  zh: "嵌入模型"
name_time_zone:
  en: "timeZone"
  zh: "时区"
name_language:
  en: "language"
  zh: "语言"
name_moderator_role:
  en: "moderatorRole"
  zh: "管理员身份组"
name_review_channel:
  en: "reviewChannel"
  zh: "审批频道"
name_review_policy:
  en: "reviewPolicy"
  zh: "审批松紧"
name_review_variables:
  en: "reviewVariables"
  zh: "变量审核"
name_turn_summary:
  en: "turnSummary"
  zh: "回合摘要"
name_open_minds:
  en: "openMinds"
  zh: "公开心事"
