# Three players at an inn. The posts and the answers are model-written, and the expectations are
# model-labelled. The answers were given to an earlier, longer tool, and five quotes slip on purpose.
# The pause puts two posts before one reply, as they were in play.
platform: discord
players: [alice, bob, carol]
cast: [Mira, Warden Oake, Pip]
files:
  personas/oake.yaml: |
    name: Warden Oake
    nick_name: [Oake, Warden]
    description: Toll warden of the tide road.
    worlds: [saltmarch]
    traits: [pompous, frightened, bribable]
    prompt: |
      You are sixty, stout, and keep the toll book. Tobin Reed paid you five gold to let him cross at
      midnight, and you tore the page out. You will lie about it until shown proof. You carry a cudgel.
    greeting: '*The door bangs. Warden Oake shakes the rain off his hat and hugs his toll book to his chest.* "Ale, Mira. And no questions."'
steps:
- command: [gm, use, mira]
- command: [alice, me name, Sable]
- command: [alice, me describe, A lean sellsword with a notched ear and a heavy purse.]
- command: [bob, me name, Wren]
- command: [bob, me describe, A quick-fingered girl of nineteen in a stolen coat.]
- command: [carol, me name, Brother Finch]
- command: [carol, me describe, 'A round, sunburnt friar with a healer''s satchel.']
- command: [gm, state set, '{"path": "/inventory/gold", "value": 20, "subject": "Sable"}']
- carol: '*Finch wrings out his hood by the fire and sighs.* "Saints, what a night."'
  alice: '*Sable counts three gold coins onto the bar and slides them across.* "Three beds and supper, Mira. And I’d like to know whose boots you just hid."'
- bob: '*Wren pockets one of the keys and grins.* "Don’t fret, Mira. We''ll find your Tobin. I promise I’ll bring him back by *tomorrow’s* dusk, on my mother''s grave."'
- command: [gm, cast add, oake]
- alice: '*Sable turns on her stool.* "Warden Oake, is it? Did anyone cross the tide road last night? Mira, watch his face."'
- bob: '*Wren lunges across the table and snatches at the toll book.* "Give it here, Oake!"'
- command: [bob, retry, he should miss]
- command: [gm, swipe, previous]
- whisper: [carol, mira, '*Finch leans close.* "I am no friar. I am Tobin''s brother, and I carry the key to his workshop. Tell no one."']
- alice: '*Sable picks up the toll book, then drops five gold on the table in front of Oake.* "For the truth, Warden."'
- command: [gm, story pause]
- carol: '*Finch kneels and splints Wren’s wrist with two spoons and a strip of his robe.* "Hold still, child. Mira, have you any brandy?"'
- command: [gm, story pause, 'off']
- bob: '*Wren hisses through her teeth.* "Mira, I already paid you for the brandy, remember? Ten gold, last spring."'
- alice: '*Sable heads upstairs with a candle, and the other two follow. At the landing she calls back down.* "Mira! Which door is his?"'
- carol: '*Finch turns a brass key in the lock and pushes the door open. What is inside?*'
- command: [gm, cast add, pip]
- alice: '*Sable flips one gold coin to the magpie.* "Pip. What was he carrying?"'
- bob: '*Wren comes back down, white-faced, and drops a dripping leather apron on the bar.* "Mira... his room''s full of seawater. Where''s the thing that hung over your hearth?"'
- alice: '*Sable comes down and stands over Oake.* "You''ll guide us at dawn, Warden, or I take this book to the magistrate."'
expect:
  sheets:
    Sable: ['gold: 11\b', toll book]
    Mira: ['gold: 3\b']
    Warden Oake: ['gold: 3\b']
    Pip: ['gold: 1\b']
    Wren: ['gold: 2\b', 'left wrist: .*splinted$', twist of salt, Bring Tobin back]
    Brother Finch: [brandy]
  secrets:
  - words: Tobin bribed him
    keepers: [Warden Oake]
  - words: must not see the torn page
    keepers: [Warden Oake]
  - words: blackmailing
    keepers: [Warden Oake]
  - words: Tobin’s brother
    keepers: [Mira, sidecar]
  - words: Go out on the tide road
    keepers: [Mira]
