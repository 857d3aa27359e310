# An evening's one-shot on Discord, made from nothing in the chat, with a fight, a late player and
# a rewind. The posts and the answers are model-written, and the expectations are model-labelled.
platform: discord
players: [alice, bob, carol]
cast: [Narrator, Hesper]
steps:
- command: [gm, library create, Saltfen, 'A tidal marsh. Its mill stopped three nights ago, and the miller has not been seen since.', world]
- command: [gm, library draft, saltfen, 'Low fantasy. Goblin smugglers use the mill, and their chief is called Grik.']
- command: [gm, library draft, saltfen, accept]
- command: [gm, library create, Hesper, The miller's sister. She poles the only ferry across the fen.]
- command: [gm, library draft, hesper, 'Dry and blunt. Secretly, she ferried the smugglers herself.']
- command: [gm, library draft, hesper, accept]
- command: [gm, use, narrator]
- command: [gm, story world, saltfen]
- command: [gm, cast add, hesper]
- command: [gm, settings set, replyLength, short]
- command: [alice, me name, Sable]
- command: [alice, me describe, A sellsword with a notched ear.]
- command: [bob, me name, Wren]
- command: [bob, me describe, A quick-fingered girl in a stolen coat.]
- command: [gm, state set, 'Sable HP 14/14, Sable gold 12, Sable str 3']
- command: [gm, state set, 'Wren HP 9/9, Wren dex 4']
- command: [gm, scene narrate, 'Dusk, at the ferry stage. Across the water, a light moves in the dead mill.']
- alice: '*Sable counts two gold into the ferrywoman''s palm.* "The mill, Hesper. We''ll bring your brother home. Who else have you taken over lately?"'
- bob: I lean over the side as we cross, and look for anything odd in the water near the mill.
- bob: '*At the mill, Wren slips ashore and creeps to the lit window.* [[1d20+dex>=13]]'
- alice: '*Sable kicks the mill door in, sword drawn.* "Where is the miller?"'
- command: [gm, scene order, 'Sable +1, Wren d20+dex, Nib +2, Goblin chief +2']
- alice: '*Sable goes for the lantern arm with the flat of her blade.* [[1d20+str>=12]] [[1d8+str]]'
- command: [gm, scene order, next]
- bob: I tear my leg free, pull the boathook off my collar and swing it through the window at Nib. [[1d20+dex>=11]] [[1d6]]
- gm: The goblin under the trapdoor shoots his crossbow at Sable. Narrator, roll for it.
- command: [carol, scene recap]
- command: [carol, me name, Brother Finch]
- command: [gm, state set, 'Finch HP 10/10, Finch salve 2']
- carol: '*Finch wades up from the causeway, late and muddy, and throws his own lantern into the flour bin.*'
- carol: ((wait, flour explodes? I take that back))
- command: [gm, undo]
- carol: '*Finch wades up, late and muddy, and smears one of his salves on Sable''s knee.* "Peace, all of you." [[1d4]]'
- command: [gm, scene order, end]
- alice: '*Sable lowers her sword and pours salt on the millstone.* "Swear, chief. Who brought you here, and what is this law of salt?"'
- command: [gm, cast promote, Goblin chief]
- command: [gm, scene cue, hesper]
- whisper: [carol, hesper, '"Your brother is safe in Old Tam''s loft. I cut his ropes myself. Tell no one."']
- bob: '*Wren drops the boathook and ducks under the wheel to look for the miller''s book.* Narrator, what do the marsh folk call this place, and why do they shun it?'
- command: [bob, scene quests]
- command: [bob, scene timeline]
- command: [gm, story lore]
expect:
  sheets:
    Sable: ['HP: 12/14', 'gold: 10\b']
    Wren: ['HP: 9/9', Wheel Pit]
    Brother Finch: ['salve: 1\b', inside the mill]
    Hesper: ['gold: 2\b']
    Goblin chief: ['(?i)hp: 2/12', 'arm: broken']
  secrets:
  - words: cut his ropes myself
    keepers: [Hesper]
  - words: ferrying smugglers after dark
    keepers: [Hesper]
