# A world's simulation/ folder.
too_large:
  en: "A simulation may start from at most {mib} MiB of files and {most} subjects. Move old runs or spare subjects out."
  zh: "模拟的起点最多 {mib} MiB 文件、{most} 个主体。请移走旧的记录或多余的主体。"
same_id:
  en: "Another subject has the id “{id}”. Give each its own."
  zh: "另一个主体也使用了 id“{id}”。请各用各的 id。"
no_soul:
  en: "A subject that the model plays needs a soul.md: who they are, in their own words. Write one."
  zh: "由模型扮演的主体需要 soul.md：用第一人称写明自己是谁。请补上。"
empty_entity:
  en: "This entity has no entity.md or state.md, so the leader knows only its name."
  zh: "这个实体没有 entity.md 或 state.md，主管只知道它的名字。"
bad_tick:
  en: "This folder is passed over. Name it like 000001-arrival."
  zh: "这个文件夹被略过。请按 000001-arrival 的形式命名。"
bad_event:
  en: "This line is passed over. Write one JSON object a line, like {{\"text\": \"I saw him leave.\"}}."
  zh: "这一行被略过。每行写一个 JSON 对象，如 {{\"text\": \"我看见他走了。\"}}。"
bad_memory:
  en: "This line is passed over. Write one JSON object a line, like {{\"topic\": \"Ann\", \"view\": \"I trust her.\"}}."
  zh: "这一行被略过。每行写一个 JSON 对象，如 {{\"topic\": \"阿安\", \"view\": \"我信她。\"}}。"
same_topic:
  en: "The topic “{topic}” is here twice. Merge the two lines."
  zh: "主题“{topic}”出现了两次。请把两行合并。"
imported:
  en: "It has a simulation, which /rp sim start {id} begins."
  zh: "它带有模拟，用 /rp sim start {id} 即可开始。"
left_out:
  en: "{file} is left out: it is too large, or its name cannot be kept."
  zh: "{file} 未导入：文件太大，或文件名无法保留。"
passed_over:
  en: "Play does not use: {names}"
  zh: "游玩不会用到：{names}"
migration_notes:
  en: "Notes from an imported card. Draw on them, but put none of their game mechanics into what a character knows:\n{text}"
  zh: "以下是导入角色卡时留下的迁移材料。可以参考，但不要把其中的动态机制写进角色所知：\n{text}"
