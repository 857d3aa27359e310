nobody_here:
  en: "No persona is playing here. A moderator can start with /rp use <persona>; /rp list shows who there is."
  zh: "这里还没有角色。管理员可以用 /rp use <角色> 开始；/rp list 可查看有哪些角色。"
how_to_start:
  en: "Nobody is playing here right now. Type /rp list to see the personas, then /rp use <persona> to start."
  zh: "现在没有角色在场。输入 /rp list 查看角色，再用 /rp use <角色> 开始。"
welcome:
  en: "You are talking with {name}. /rp help lists the commands; Ctrl+C stops a reply; /quit leaves."
  zh: "你正在和{name}交谈。/rp help 查看命令；Ctrl+C 打断回复；/quit 退出。"
terminal_player:
  en: "Traveller"
  zh: "旅人"
lead_locked:
  en: "{lead} has already replied in this story, so the lead is locked. To change, use /rp story new and then /rp use {wanted}. This story is kept. To have both, use /rp cast add {wanted}."
  zh: "{lead}已经在这个故事里回复过，主角已锁定。要换人，请先 /rp story new，再 /rp use {wanted}。当前故事会保留。想让两位同场，请用 /rp cast add {wanted}。"
model_failed:
  en: "{name} cannot answer just now. Your message is kept: call again in a moment. (Moderators: /rp inspect model)"
  zh: "{name}暂时无法回复。你的消息已保留，请稍后再叫一次。（管理员可用 /rp inspect model 查看原因）"
card_too_large:
  en: "{name}'s card is too large for the model's context of {context} tokens: its “{field}” field takes about {size}. Shorten it, or raise model.context_tokens. Messages are kept."
  zh: "{name}的角色卡超出了模型 {context} 个 token 的上下文：“{field}”字段约占 {size}。请精简，或调高 model.context_tokens。消息都会保留。"
card_missing:
  en: "{name}'s card is not in the library, so the built-in persona is standing in. A moderator can see why with /rp library validate."
  zh: "库里找不到{name}的角色卡，暂由内置角色代演。管理员可用 /rp library validate 查看原因。"
files_broken:
  en: "A file of {name}'s card or world has an error; play goes on with the last good version, if there is one. A moderator can see it with /rp library validate."
  zh: "{name}的角色卡或世界有文件出错；如有上一个正常版本，会继续使用它。管理员可用 /rp library validate 查看。"
undeliverable:
  en: "A message could not be sent here. Check that the bot may speak in this ⟦channel|group⟧."
  zh: "有消息没能发到这里。请检查机器人在此处是否有发言权限。"
story_damaged:
  en: "This story's record is damaged, and play cannot go past the damage. The operator's log says where. A moderator can carry on from before the damage with /rp story recover, or start another with /rp story new."
  zh: "这个故事的记录已损坏，用到损坏处时无法继续。机器人主人可在日志中查看位置。管理员可用 /rp story recover 从损坏处之前继续，或用 /rp story new 开始新故事。"
not_saved:
  en: "That could not be saved, so it has not happened. Try again; if it keeps failing, the operator should check the database and the disk."
  zh: "没能保存，所以这一步没有生效。请重试；如果一直失败，请机器人主人检查数据库和磁盘。"
internal_error:
  en: "Something went wrong inside Talekeep. Try again; the operator's log has the details."
  zh: "Talekeep 内部出错了。请重试；详情见机器人主人的日志。"
choose:
  en: "{choices}  [Enter] Later:"
  zh: "{choices}  [回车] 稍后："
use_slash_menu:
  en: "That was sent as a message. Type /rp and pick the command from Discord's menu."
  zh: "这条被当成普通消息发出了。请输入 /rp，再从 Discord 的菜单里选择命令。"
reply_refused:
  en: "The platform refused some or all of {name}'s reply. It is part of the story all the same; ask to hear it again."
  zh: "{name}的回复有一部分或全部被平台拒发了。它仍然算作故事的一部分，可以请角色再说一遍。"
command_stopped:
  en: "Stopped. What was already finished is kept; run the command again for the rest."
  zh: "已停止。已经完成的部分会保留，其余的请再运行一次该命令。"
