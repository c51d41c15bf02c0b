"""Replies as people type them, split by "|", under their right reading. Model-labelled."""

from bot.teaching.attention import Mood

# Is everyone following?
TO_FOLLOWING = {
    Mood.FOLLOWING: (
        "yup|yess|yeah I'm with you|Yes!!|ya|yh|ye|mhm|uh huh|k|kk|okie|OK 👍|👍🏽|✅|👌|:+1:"
        "|sure thing|crystal clear|so far so good|all clear|gotcha|I think so|think so"
        "|i guess|more or less|no problem|no worries|not lost|not confused at all"
        "|no questions|not lost yet|yes, no doubts|following|im following|got it now"
        "|ah I see|oh ok|that makes sense|makes perfect sense|understood|carry on|go ahead"
        "|pls continue|next|Yep, thanks|yse|yeap|clear enough|loud and clear|yes sir"
        "|I was lost but now I get it|couldn't be clearer|💯|+|totally|of course|fine by me"
        "|I understand|y"
    ),
    Mood.LOST: (
        "nope|nah|no :(|not really|not quite|noo|not at all|no idea|no clue|I'm lost"
        "|lost me|you lost me at the see-saw|huh?|what?|wat|???|?|wait what|i dont get it"
        "|I don’t understand|dont follow|didnt get that|doesn't make sense|makes no sense"
        "|confused|kinda confused|so confusing|can you repeat that?"
        "|could you explain again|say that again?|slow down pls|too fast|👎|😕|🤔|❓|-1"
        "|not sure|idk|yes but I don't get the tilt|still not clear|unclear"
        "|i dont think so|not following|I can't follow|over my head|sort of, not really"
        "|hold on|one more time please|im confsued|n"
    ),
    None: (
        "brb|lol|my cat is on the keyboard|anyone doing the andrew ng course?"
        "|I lost my keys yesterday|bo: no, that was last week"
        "|no way, you live in Pune too?|https://example.org/no|yesterday was a holiday"
        "|nobody told me about the pizza|right now I am on a train|good evening from Lagos"
        "|ana: yes I sent you the file|I have no coffee left"
    ),
}

# Any doubts?
TO_DOUBTS = {
    Mood.FOLLOWING: (
        "no|Nope|nah|none|none so far|no doubts|nothing|not from me|not yet|not really"
        "|all good|all clear|im good|no, go on|no thanks|nothing from my side|👍|+1|ok"
        "|got it|makes sense|no questions|not at the moment|nope all fine|clear|n"
    ),
    Mood.LOST: (
        "yes|yeah|yes one|I have a doubt|i have a question|a few|one doubt|many|✋|🙋"
        "|no idea what ln is|I don't get the log|not clear|no, I'm lost|yes please|kind of"
        "|a bit|y"
    ),
}

# Bare, to (a) Only 0 or 1 (b) Anything between 0 and 1 (c) It gets stuck
TO_CHOICE = {
    "b": (
        'b|B|b)|(b)|b.|b!|b?|b??|B ?|[b]|*b*|"b"|I think b|i think its b|I\'d say B'
        "|b I think|b i guess|maybe b|probably b?|option b|answer b|Answer: B|it's b|its b"
        "|my answer is b|going with b|I'll go with b|b for me|b 👍|b :)|🅱️|🇧|ｂ|hmm b"
        "|umm, b?|definitely b|b, because it is smooth|b because the sigmoid is smooth"
        "|actually b|sorry, b|no wait, b|b not a|not a, b|I meant b|change to b"
        "|anything between 0 and 1|b) anything between 0 and 1|the second one|b lol"
        "|gotta be b|b, final answer"
    ),
    "a": ("a|A|a)|a?|I think a|a I think|a, because it is a class|it's a|option A|(a)|only 0 or 1"),
    "c": ("c|it gets stuck|gets stuck|the last one|c!"),
    None: (
        "not b|it's not b|b or c|a/b|a b c d|abc|either a or b|b and c|no idea|idk|?|d|e"
        "|a friend told me about this|a bit hard|A good question|a sigmoid is smooth"
        "|plan b|I got a B in maths|c you later|vitamin c|is it b or c?|why b?|why not b"
        "|who said b?|I use C at work|brb|k|I|bo: why did you pick b|a lot|c++|b4 we start"
        "|not sure|what does b mean?|B is the bias right?|:c|:b"
    ),
}

# Bare, to a question that wants a number
TO_NUMBER = {
    0.57: (
        "0.57|.57|0,57|,57|57%|57 %|57 percent|57 per cent|about 0.57|~0.57|≈ 0.57"
        "|approx 0.57|approx. 0.57|around .57|0.57?|0.57.|0.57!|0.57 I think|I got 0.57"
        "|i get 0.57|= 0.57|h = 0.57|h=0.57|σ(0.3) = 0.57|sigmoid(0.3)=0.57|it's 0.57"
        "|0.57ish|0.57-ish|57/100|5.7e-1|+0.57|０.５７|0·57|0.57 🤞|0.570|maybe 0.57"
        "|roughly 57%|0.57...|answer: 0.57|`0.57`|1/(1+e^-0.3) = 0.57"
        "|my calculator says 0.57|sorry, 0.57|0. 57|O.57|0.57, not 0.43"
    ),
    -0.5: ("-0.5|−.50|-1/2|–0.5|- 0.5|minus 0.5|negative 0.5|-0,5|-½|-50%|x = -0.5|(-0.5)"),
    3: ("3|3.0|three|x=3|at 3|3.|about 3"),
    None: (
        "not 0.57|0.57 or 0.43|between 0.5 and 0.6|0.5-0.6|no idea|brb 5 min"
        "|give me 2 minutes|1 sec|+1|I have 2 kids|is e 2.718?|what is 0.3 for?|nan|inf"
        "|1/0|10:30|2nd try|one moment|:3|<3|see page 57"
    ),
}

# With !a, where "supervised" is right
TO_WORD = {
    True: (
        "supervised|Supervised.|SUPERVISED|supervised learning|supervized|superviced"
        "|suprevised|supervsied|supervise|I think supervised|supervised?|it's supervised"
        '|supervised 👍|supervised, not unsupervised|"supervised"|its supervised learning'
    ),
    False: (
        "unsupervised|un-supervised|un supervised|unsupervized|unsupervised learning"
        "|reinforcement|reinforcment|semi-supervised|non-supervised|nsupervised|clustering"
    ),
    None: (
        "supervised or unsupervised|supervised unsupervised reinforcement|not supervised"
        "|no idea|idk|?"
    ),
}
