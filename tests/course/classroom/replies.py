"""Replies as people type them, split by "|", under their right reading. Model-labelled."""

from bot.course.engine.attention import Understanding

# Is everyone following?
TO_FOLLOWING = {
    Understanding.FOLLOWING: (
        "yup|yess|yeah I'm with you|Yes!!|ya|yh|ye|mhm|uh huh|k|kk|okie|OK 👍|👍🏽|✅|👌|:+1:"
        "|sure thing|crystal clear|so far so good|all clear|gotcha|I think so|think so"
        "|i guess|more or less|no problem|no worries|not lost|not confused at all"
        "|no questions|not lost yet|yes, no doubts|following|im following|got it now"
        "|ah I see|oh ok|that makes sense|makes perfect sense|understood|carry on|go ahead"
        "|pls continue|next|Yep, thanks|yse|yeap|clear enough|loud and clear|yes sir"
        "|I was lost but now I get it|couldn't be clearer|💯|+|totally|of course|fine by me"
        "|I understand|y|yes all clear thanks|yeah makes sense now|I'm following|still here"
        "|we're good|all fine here|good so far|okay got it|yeah no problem|yes I am|I do"
        "|it does|it is|yes it does|much clearer|yep that helps|nice explanation, got it"
        "|easy|👍👍|:thumbsup:|yes :)|Okk|alrighty|fair enough|roger|affirmative|si|no issues"
        "|not a problem|no complaints|keep going!|yes, please continue|I can follow"
        "|ohh now I get it|yepp|yeh|yus|I'm not lost|I don't have any doubts|nothing unclear"
        "|not too fast|not confusing at all|yes makes total sense|yep following along"
        "|all good so far thanks|yea|yes!|Y|sure, go on|we follow|clear as day"
        "|yes that was clear|I'm good|understood sir|ok so far|ok ok|yeah got that|fine"
        "|awesome|that's clear now|yes, crystal|makes sense to me|i'm still with you"
        "|not lost, go on|👍🏻|yes yes|keeping up|on track|so far yes|think I got it"
        "|bit lost earlier but ok now|nothing to ask|yep, no questions"
    ),
    Understanding.LOST: (
        "nope|nah|no :(|not really|not quite|noo|not at all|no idea|no clue|I'm lost"
        "|lost me|you lost me at the see-saw|huh?|what?|wat|???|?|wait what|i dont get it"
        "|I don’t understand|dont follow|didnt get that|doesn't make sense|makes no sense"
        "|confused|kinda confused|so confusing|can you repeat that?|could you explain again"
        "|say that again?|slow down pls|too fast|👎|😕|🤔|❓|-1|not sure|idk"
        "|yes but I don't get the tilt|still not clear|unclear|i dont think so|not following"
        "|I can't follow|over my head|sort of, not really|hold on|one more time please"
        "|im confsued|n|no sorry|not me|I'm not|i am not following|kinda lost tbh|lost"
        "|totally lost lol|no, can you go slower|didn't catch that|I missed that|I don't"
        "|it doesn't|not exactly|umm no|hmm not sure|😭|eh?|can u repeat|pardon?"
        "|I need another example|example please|this is hard|no not really|nope lost"
        "|what does that mean|I'm struggling|i dont understnad|nope sorry"
        "|not following at all|I am confused|a bit lost|no I don't get the threshold"
        "|can you explain the tilt|didn't understand anything|that went over my head"
        "|not clear to me|slower please|what??|im not sure i follow|no, not yet"
        "|ok but I don't see why it moves|too quick for me|could you go over it again"
        "|i don't really get it|hmm no|never got that part|I'm so lost 😭|no clue tbh"
    ),
    None: (
        "brb|lol|my cat is on the keyboard|anyone doing the andrew ng course?"
        "|I lost my keys yesterday|bo: no, that was last week|no way, you live in Pune too?"
        "|https://example.org/no|yesterday was a holiday|nobody told me about the pizza"
        "|right now I am on a train|good evening from Lagos|ana: yes I sent you the file"
        "|I have no coffee left|one more coffee|stuck in traffic, sorry"
        "|my wifi is too fast lol|ana: not sure, ask bo|I don't know if I can come next week"
        "|is this being recorded?|hold on to your hats|yes ana, tuesday works"
        "|I'll follow you on github|the sky is clear here today|lost my charger"
        "|back in 5, doorbell|bo do you understand german?|I doubt it will rain"
        "|did anyone get the email from sam?|good luck with the exam cy|what a day"
        "|no coffee left|yes bo that one|I can't see the screen share"
        "|any idea when lunch is?"
    ),
}

# Any doubts?
TO_DOUBTS = {
    Understanding.FOLLOWING: (
        "no|Nope|nah|none|none so far|no doubts|nothing|not from me|not yet|not really"
        "|all good|all clear|im good|no, go on|no thanks|nothing from my side|👍|+1|ok|got it"
        "|makes sense|no questions|not at the moment|nope all fine|clear|n|no doubt|zero"
        "|nah I'm good|I don't|I don't think so|don't think so|I have no questions"
        "|I don't have any|nothing yet|none from me|no sir|nothing unclear|all ok|nope!"
        "|no, it's clear|not right now thanks|nil|nope, all clear|no doubts here|none at all"
        "|not so far|nothing for now|I'm fine|no questions from me|no no|naw|not for now"
        "|all understood|nothing, thanks"
    ),
    Understanding.LOST: (
        "yes|yeah|yes one|I have a doubt|i have a question|a few|one doubt|many|✋|🙋"
        "|no idea what ln is|I don't get the log|not clear|no, I'm lost|yes please|kind of"
        "|a bit|y|yes I do|I do|yep|just one|quick question|question|yes about the bias"
        "|yes, the sigmoid part|I'm unsure about the bias|yes sir|yeah, one|I have one"
        "|have a doubt|yes, about log loss|I have a question about the cost|2 doubts|me!"
        "|yes actually"
    ),
}

# Bare, to (a) Only 0 or 1 (b) Anything between 0 and 1 (c) It gets stuck
TO_CHOICE = {
    "b": (
        'b|B|b)|(b)|b.|b!|b?|b??|B ?|[b]|*b*|"b"|I think b|i think its b|I\'d say B'
        "|b I think|b i guess|maybe b|probably b?|option b|answer b|Answer: B|it's b|its b"
        "|my answer is b|going with b|I'll go with b|b for me|b 👍|b :)|🅱️|🇧|ｂ|hmm b|umm, b?"
        "|definitely b|b, because it is smooth|b because the sigmoid is smooth|actually b"
        "|sorry, b|no wait, b|b not a|not a, b|I meant b|change to b"
        "|anything between 0 and 1|b) anything between 0 and 1|the second one|b lol"
        "|gotta be b|b, final answer|B.|b :D|I choose B|im going with b|i'll take b"
        "|id go with b|b i suppose|prob b|def b|B is my answer|b is correct|b is right"
        "|i think it is b|I think the answer is b|b - anything between 0 and 1|b, I think"
        "|b (not sure)|b but not sure|ans b|ans: b|option (b)|letter b|b.. maybe|b 100%|b!!!"
        "|also b|b too|still b|same, b|+1 for b|b 😅|b ig|I'd pick b|gonna say b|b for sure"
        "|pretty sure it's b|b I'd say|b imo|mine is b|b) 👍|ok b|has to be b|leaning b"
        "|b?? idk|B - final"
    ),
    "a": ("a|A|a)|a?|I think a|a I think|a, because it is a class|it's a|option A|(a)|only 0 or 1"),
    "c": ("c|it gets stuck|gets stuck|the last one|c!"),
    None: (
        "not b|it's not b|b or c|a/b|a b c d|abc|either a or b|b and c|no idea|idk|?|d|e"
        "|a friend told me about this|a bit hard|A good question|a sigmoid is smooth|plan b"
        "|I got a B in maths|c you later|vitamin c|is it b or c?|why b?|why not b"
        "|who said b?|I use C at work|brb|k|I|bo: why did you pick b|a lot|c++|b4 we start"
        "|not sure|what does b mean?|B is the bias right?|:c|:b|a what?|a or b idk"
        "|i dont think its b|definitely not b|not a|anything but b|a sec|a moment|b brb"
        "|I said a lot|c'mon|oh ok|0|maybe|ok|a good one|a bit tricky|b or a|is a the bias?"
        "|a and b are similar|plan c|I got a cold|a, b, c|why is it b|not c"
        "|a so called expert|c, bye|b, that can't be right|b, no c|b is wrong|between"
    ),
}

# Bare, to a question that wants a number
TO_NUMBER = {
    0.57: (
        "0.57|.57|0,57|,57|57%|57 %|57 percent|57 per cent|about 0.57|~0.57|≈ 0.57"
        "|approx 0.57|approx. 0.57|around .57|0.57?|0.57.|0.57!|0.57 I think|I got 0.57"
        "|i get 0.57|= 0.57|h = 0.57|h=0.57|σ(0.3) = 0.57|sigmoid(0.3)=0.57|it's 0.57"
        "|0.57ish|0.57-ish|57/100|5.7e-1|+0.57|０.５７|0·57|0.57 🤞|0.570|maybe 0.57|roughly 57%"
        "|0.57...|answer: 0.57|`0.57`|1/(1+e^-0.3) = 0.57|my calculator says 0.57"
        "|sorry, 0.57|0. 57|O.57|0.57, not 0.43|0.57 maybe?|i think its 0.57"
        "|I got around 0.57|its like 0.57|0.57 approx|0.57 (rounded)|0.57 i hope|57 pct"
        "|57.0%|0.57 :)|p=.57|≈0.57|~57%|point 57|0.57 too|also 0.57|still 0.57"
        "|i make it 0.57|0.57,|Ans = 0.57|0.57 ig|got 0.57|mine is 0.57|0.57 imo"
        "|should be 0.57|≈ 57 %|I think about 0,57|0.57 (approx)|h is 0.57|0.57 👍"
    ),
    -0.5: ("-0.5|−.50|-1/2|–0.5|- 0.5|minus 0.5|negative 0.5|-0,5|-½|-50%|x = -0.5|(-0.5)"),
    3: ("3|3.0|three|x=3|at 3|3.|about 3"),
    None: (
        "not 0.57|0.57 or 0.43|between 0.5 and 0.6|0.5-0.6|no idea|brb 5 min"
        "|give me 2 minutes|1 sec|+1|I have 2 kids|is e 2.718?|what is 0.3 for?|nan|inf|1/0"
        "|10:30|2nd try|one moment|:3|<3|see page 57|5 mins|2 sec pls|not 5|more than 0.5"
        "|less than 1|>0.5|at 5pm|100 times no|me 2|is it above 0.5?|2 more minutes|i need 5"
        "|q 3|0.5 or so but not 0.6 or 0.7|week 3|yes, week 3"
        "|2, give me a sec|1) open calculator|10, see you|1, so what|0.5 is the threshold"
    ),
}

# With !a, where "supervised" is right
TO_WORD = {
    True: (
        "supervised|Supervised.|SUPERVISED|supervised learning|supervized|superviced"
        "|suprevised|supervsied|supervise|I think supervised|supervised?|it's supervised"
        '|supervised 👍|supervised, not unsupervised|"supervised"|its supervised learning'
        "|supervised i guess|Supervised Learning!|must be supervised|supervisd|SUPERVISED?"
        "|pretty sure supervised|supervised imo"
    ),
    False: (
        "unsupervised|un-supervised|un supervised|unsupervized|unsupervised learning"
        "|reinforcement|reinforcment|semi-supervised|non-supervised|nsupervised|clustering"
        "|unsupervised i think|reinforcement learning|unsuprvised"
    ),
    None: (
        "supervised or unsupervised|supervised unsupervised reinforcement|not supervised"
        "|no idea|idk|?|dunno|either|not sure"
    ),
}
