no_such_story:
  en: "This channel has no such story. It may have been deleted."
  zh: "这个频道没有这个故事，它可能已被删除。"
shelved:
  en: "The channel is playing another story, so this one can only be read. Resume it first."
  zh: "频道正在进行另一个故事，所以这个故事只能阅读。请先继续这个故事。"
no_such_viewpoint:
  en: "That character is no longer in the story. Choose another to read it as."
  zh: "这个角色已不在故事里，请换一个视角。"
no_such_place:
  en: "That part of the story is not on this branch. The story may have been rewound since."
  zh: "这一段不在这条分支上，故事可能已经回退过。"
no_such_fact:
  en: "That fact is not on this branch, or is not known from this point of view."
  zh: "这条事实不在这条分支上，或者这个视角并不知道它。"
long_search:
  en: "A search takes up to {words} words and {characters} characters. Please shorten it."
  zh: "搜索最多 {words} 个词、{characters} 个字符，请写短一些。"
amended_meanwhile:
  en: "Someone else has amended this item meanwhile, so nothing was changed. Check it, and save again."
  zh: "这一项刚被别人修改过，所以没有保存。请核对后再保存一次。"
