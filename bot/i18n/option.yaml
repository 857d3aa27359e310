# What each of `/rp settings` does.
answer_all:
  en: "Answer every message, addressed or not"
  zh: "回复每条消息，不必点名"
disable_output_format:
  en: "Ignore the card's outputFormat"
  zh: "忽略角色卡的 outputFormat"
client_side_json_rendering:
  en: "Post the whole JSON instead of its reply field"
  zh: "发送完整的 JSON，而不只是回复字段"
state_persistence:
  en: "Remind her of her last outputFormat fields"
  zh: "把上一轮的 outputFormat 状态告诉角色"
time_injection:
  en: "Tell her the real date and time"
  zh: "把现实的日期和时间告诉角色"
time_zone:
  en: "The IANA time zone for her clock and for quiet hours"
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
  zh: "审批的松紧：relaxed、standard 或 strict"
turn_summary:
  en: "Post a quiet line after a turn with changes"
  zh: "回合有变化时发一行摘要"
speakers:
  en: "The most personas that answer one message"
  zh: "一条消息最多由几个角色回应"
banter:
  en: "A persona who is named in another's reply answers too"
  zh: "角色在别人的回复里被点名时也会回应"
model:
  en: "Which of the operator's models plays here"
  zh: "这里使用运营者的哪个模型"
preset:
  en: "Which of the operator's sampling presets is used"
  zh: "使用运营者的哪个采样预设"
join_in:
  en: "She joins in unasked after this many messages; 0 is never"
  zh: "没人叫她时，每隔这么多条消息插一次话；0 表示从不"
speak_after:
  en: "She speaks after a silence this long, such as 3h"
  zh: "冷场这么久之后她会主动开口，例如 3h"
quiet_hours:
  en: "Hours in which she speaks only when called, such as 23:00-08:00"
  zh: "这段时间里她只在被叫到时说话，例如 23:00-08:00"
embedding:
  en: "Which of the operator's embedding models a simulation's subjects recall with"
  zh: "模拟中的角色回忆时使用运营者的哪个嵌入模型"
