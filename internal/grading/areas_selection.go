package grading

// The five selection-side Areas.
const (
	AboutSelection     Area = "about-selection"
	SkillsL1           Area = "selection-skills-L1"
	SkillsL2           Area = "selection-skills-L2"
	SkillsL3           Area = "selection-skills-L3"
	SelectionAggregate Area = "selection-aggregate"
)

// The questions that code answers, and the one that a cascade stop takes from the evaluator.
const (
	QuestionAboutExists       = "Q-about-selection-01"
	QuestionThresholds        = "Q-selection-aggregate-01"
	QuestionDomainConformance = "Q-selection-aggregate-03"
	QuestionTier              = "Q-selection-aggregate-05"
	QuestionCascadeStop       = "Q-selection-aggregate-06"
)

// falseClaim opens the lowest anchor of one question in each Area. A judged 1 caps the Area at C, so
// nothing that misleads an agent becomes stable. The prompts say what makes a claim false.
const falseClaim = "It makes a claim that the listing contradicts, or passes a field to the wrong parameter."

// paddingCosts ends one question in each Area. Padding alone never scores 1, since it misleads nobody.
const paddingCosts = " Padding costs here: score at most 4 for a few sentences of it, 3 for a tenth of the text, and 2 for a third or more."

var skillHints = HintGuide{
	Example: "content",
	Targets: "a key of the skill (content, description, whenToUse)",
	Edits:   "the skill that the hint is about, in the folder's `skills/`",
}

// selectionRubrics is in the order in which the Areas run.
var selectionRubrics = []Rubric{
	{
		Area: AboutSelection, Version: 3, Side: SelectionSide, Tier: GroupBound, Unit: UnitAbout, Folder: "resources/about", NeedsPersona: true,
		Hints: HintGuide{
			Example: "Use Cases",
			Targets: "the heading of the About's section",
			Edits:   "the About, in the folder's `resources/about/`",
		},
		Questions: []Question{
			{ID: QuestionAboutExists, Topic: "About exists", Weight: .34, Deterministic: true},
			{
				ID: "Q-about-selection-02", Topic: "theme", Weight: .33, Field: "Identity",
				Ask:   "Does the About state one theme and its borders, and do its seven sections tell the same story?",
				One:   "No theme can be made out, the sections contradict each other, or a mandatory section is missing or holds nothing but padding.",
				Three: "The theme is named, but what lies outside it is left open, or some sections could belong to any selection.",
				Five:  "What is covered and what is not are both clear, and every section is specific to that.",
			},
			{
				ID: "Q-about-selection-03", Topic: "persona use case", Weight: .33, Field: "Use Cases",
				Ask:   "Do the use cases show this persona doing real work with the selection?",
				One:   "There are none, or they only restate what the tools are called.",
				Three: "Most are generic, serve no decision, or are not this persona's.",
				Five:  "Each names a question or task of this persona and what answers it, and the persona's lens is defined.",
			},
			{
				ID: "Q-about-selection-04", Topic: "why these namespaces", Weight: .25,
				Ask:   "Does it explain why these namespaces belong together?",
				One:   "It says nothing of what the members are, or it describes members that the selection does not have.",
				Three: "The members are listed with what each offers, but not why they are combined or which to prefer where they overlap.",
				Five:  "Each namespace has a stated part to play, and overlaps and gaps are named.",
			},
			{
				ID: "Q-about-selection-05", Topic: "skill levels explained", Weight: .25,
				Ask:   "Does it tell a reader which skill to start with, and how the signpost, topic and use-case skills lead on from each other?",
				One:   "It names skills that do not exist, or gives a reader no idea how to begin.",
				Three: "The skills are listed with no word on when to take which, or only the use cases show how to begin.",
				Five:  "The way from the signpost through a topic to a use case is given by name. A selection with no skills says so, and says where to start instead.",
			},
			{
				ID: "Q-about-selection-06", Topic: "no marketing", Weight: .25,
				Ask:   "Is it true to the members, free of advertising, and open about limits?" + paddingCosts,
				One:   falseClaim + " Or praise and promises stand in place of facts, and no limit is admitted.",
				Three: "Nothing is false, but it has few facts about the members, or limits that are vague or absent.",
				Five:  "Its facts are specific and none is contradicted, and the limits of coverage, freshness and accuracy are stated plainly.",
			},
			{
				ID: "Q-about-selection-07", Topic: "decision-maker fit", Weight: .25,
				Ask:   "Could a decision-maker with no technical background tell from it whether to adopt the selection?",
				One:   "Its purpose cannot be made out without the schemas, or it says nothing to decide by.",
				Three: "The purpose comes across, but what is needed to use it or how far to trust it has to be asked.",
				Five:  "It gives the purpose, the sources, which keys are needed if any, and when it must be reviewed. Technical detail or shorthand beside that does no harm.",
			},
		},
	},
	{
		Area: SkillsL1, Version: 3, Side: SelectionSide, Tier: GroupBound, Unit: UnitSkill, Folder: "skills/<skill>", NeedsPersona: true,
		Hints: skillHints,
		Questions: []Question{
			{
				ID: "Q-selection-skills-L1-01", Topic: "one step to the next skill", Weight: .5,
				Ask:   "Does the signpost take a reader to the right next skill or tool in a single step?",
				One:   "It points nowhere, or tries to carry out whole use cases itself.",
				Three: "It names the topic skills, but the reader has to open them to learn which one fits.",
				Five:  "Each topic is named with the kind of question that leads to it, so one choice is enough.",
			},
			{
				ID: "Q-selection-skills-L1-02", Topic: "persona wording", Weight: .5,
				Ask:   "Does it say whom it is for, and speak that persona's language?",
				One:   "No persona is named, and the wording is that of the APIs.",
				Three: "A persona is named, but the text would read the same for anyone.",
				Five:  "The persona is named, and the topics have the names that they would ask by.",
			},
			{
				ID: "Q-selection-skills-L1-03", Topic: "minimal input", Weight: .5,
				Ask:   "Can a newcomer start with next to no input, and do they learn the limits at once?",
				One:   "It needs ids or codes that a newcomer cannot know, or it states no limitations.",
				Three: "It needs little, but some of that is unexplained, or the limitations are vague or buried.",
				Five:  "A plain question is enough, the few domain facts that matter are given, and the limitations are prominent.",
			},
			{
				ID: "Q-selection-skills-L1-04", Topic: "relevance", Weight: .5,
				Ask:   "Is it a true map of this selection?" + paddingCosts,
				One:   falseClaim + " Or it names no topic of this selection.",
				Three: "What it says is right, but it leaves out a large part of the selection or dwells on side matters.",
				Five:  "Its topics cover what the members offer and what the selection is meant for, and nothing else.",
			},
		},
	},
	{
		Area: SkillsL2, Version: 3, Side: SelectionSide, Tier: GroupBound, Unit: UnitSkill, Folder: "skills/<skill>", NeedsPersona: true,
		Hints: skillHints,
		Questions: []Question{
			{
				ID: "Q-selection-skills-L2-01", Topic: "composition", Weight: .5,
				Ask:   "Does it bring the namespaces, tools and use-case skills of one topic together into a whole?",
				One:   falseClaim + " Or it names no tools, or tools with nothing in common.",
				Three: "The right tools are listed, but not how they relate or which use-case skill takes over.",
				Five:  "It says which tool serves what, what passes between them, and which use-case skills go deeper, if there are any.",
			},
			{
				ID: "Q-selection-skills-L2-02", Topic: "added value", Weight: .5,
				Ask:   "Does it add knowledge that the tools' own descriptions lack, limitations included?" + paddingCosts,
				One:   "It repeats the tool descriptions, or it states no limitations.",
				Three: "It has some advice, but the traps and limitations are general.",
				Five:  "It says which source to prefer when, where units or ids differ, and what the topic cannot answer.",
			},
			{
				ID: "Q-selection-skills-L2-03", Topic: "no L1 overlap", Weight: .34,
				Ask:   "Does it go deeper than its signpost without repeating it?",
				One:   "It is the signpost again in other words.",
				Three: "It goes deeper in part, and restates the overview in part.",
				Five:  "It starts where the signpost stops, and keeps to its own topic.",
			},
			{
				ID: "Q-selection-skills-L2-04", Topic: "condensed output", Weight: .33,
				Ask:   "Does it lead to a condensed result instead of raw responses?",
				One:   "It says nothing of the result, or passes responses on whole.",
				Three: "It asks for a summary without saying what belongs in it.",
				Five:  "It names the few values to report, with their units, and what to leave out.",
			},
			{
				ID: "Q-selection-skills-L2-05", Topic: "real workflow", Weight: .33,
				Ask:   "Is the topic one that the persona really works through, in this order?",
				One:   "No persona can be made out, or the grouping exists only because the tools do.",
				Three: "The persona might do this, but steps are missing or out of order.",
				Five:  "It follows a piece of the persona's work from question to answer.",
			},
		},
	},
	{
		Area: SkillsL3, Version: 3, Side: SelectionSide, Tier: GroupBound, Unit: UnitSkill, Folder: "skills/<skill>", NeedsPersona: true,
		Hints: skillHints,
		Questions: []Question{
			{
				ID: "Q-selection-skills-L3-01", Topic: "daily routine", Weight: .34,
				Ask:   "Is the use case a recurring part of this persona's day?",
				One:   "No persona can be made out, or it is a demonstration that nobody would need.",
				Three: "It is plausible, but rare or not tied to a moment in the persona's work.",
				Five:  "It is a task that comes up again and again, and the skill or its whenToUse says when.",
			},
			{
				ID: "Q-selection-skills-L3-02", Topic: "composition", Weight: .33,
				Ask:   "Does it say which tools to call, with which parameters and in which order?",
				One:   falseClaim + " Or the steps cannot be followed, or hand the work to another use-case skill.",
				Three: "The tools and their order are right, but parameters or what passes between steps must be guessed.",
				Five:  "Every step has its tool and the parameters that the caller must give, each input has a source, and it leans only on topic and signpost skills.",
			},
			{
				ID: "Q-selection-skills-L3-03", Topic: "natural trigger", Weight: .33, Field: "whenToUse",
				Ask:   "Would the persona's own words set it off, going by its whenToUse and description?",
				One:   "There is no trigger, or it is a list of tool names.",
				Three: "The trigger fits, but is so wide or so technical that it would fire wrongly or be missed.",
				Five:  "The trigger is a situation as the persona would put it, and sets this skill apart from the others.",
			},
			{
				ID: "Q-selection-skills-L3-04", Topic: "actionable", Weight: .34,
				Ask:   "Does it end in something the persona can act on, with its limitations stated?",
				One:   "It ends in raw data, or it states no limitations.",
				Three: "It ends in a summary, and leaves the reader to work out what to do or how far to trust it.",
				Five:  "It ends in a recommendation with its grounds, says what to do when a source fails, and says what it cannot tell.",
			},
			{
				ID: "Q-selection-skills-L3-05", Topic: "no About repetition", Weight: .33,
				Ask:   "Does it apply the About's conventions without repeating the About?" + paddingCosts,
				One:   "It is largely the About again, it goes against the About, or it has no steps to apply anything to.",
				Three: "Some background is copied that the steps do not need, or the steps take no notice of the conventions.",
				Five:  "It keeps to the conventions, and holds only what this use case needs.",
			},
			{
				ID: "Q-selection-skills-L3-06", Topic: "cross-namespace", Weight: .33,
				Ask:   "Does it combine namespaces into an answer that none of them gives alone?",
				One:   "One namespace would do, so it need not be a selection's skill.",
				Three: "It calls several namespaces, and sets their results side by side.",
				Five:  "It joins them by place, time or id, and the conclusion depends on that.",
			},
		},
	},
	{
		Area: SelectionAggregate, Version: 3, Side: SelectionSide, Tier: GroupBound, Unit: UnitWhole, NeedsPersona: true,
		Hints: HintGuide{
			Example: "members",
			Targets: "a key of the definition (members, description, whenToUse, personaIds, skills), a member's id, or about",
			Edits:   "the folder's `selection.json`, or its About where a hint points there",
		},
		// The specification gives no weights here. These keep three free passes from lifting a middling selection to B.
		Questions: []Question{
			{ID: QuestionThresholds, Topic: "thresholds", Weight: .25, Deterministic: true},
			{
				ID: "Q-selection-aggregate-02", Topic: "topic coherence", Weight: 1, Field: "members",
				Ask:   "Topic coherence: do the members form one topic, the one that the description claims?",
				One:   "Half or more of them share no topic with the rest, or the description claims no topic, or coverage that the listing contradicts.",
				Three: "There is a coherent core, but a member is unrelated to it, whatever the About says for it (2 if several are). Or several are only loosely tied to it, an obvious part of the topic is missing without a word, or nothing says what each member is there for.",
				Five:  "Every member has a part in the topic, the About or the skills say which, and together they cover what the description claims.",
			},
			{
				ID: QuestionDomainConformance, Topic: "domainConformance", Weight: 2, Field: "members",
				Ask: "domainConformance: does the About set rules that a member could break, and do the members keep to them? First list what its shared lists, conventions and forbidden conventions demand, then hold each against the listing. " +
					"Conventions that demand nothing score 2 at most, though no member breaks them: so it is with \"use sensible names\", \"follow each provider\", or what any API does anyway, such as returning JSON. " +
					"Real APIs differ, and a selection cannot rewrite them: a deviation that the About names, with how to handle it, counts as conformance.",
				One:   "The About makes a claim that the listing contradicts, or passes a field to the wrong parameter. Or, with no word of it in the About, a member plainly uses a forbidden convention or most ignore the rules. Or these sections hold nothing but padding.",
				Three: "The rules are concrete, but several members differ from them in names, units or ids and the About does not say so; or they leave open most of what an agent must know to combine these members.",
				Five:  "The rules are concrete about what matters in combining these members, such as ids, units, times or places. As far as the listing shows, each member keeps to them, or the About names its deviation and how to handle it. A slight difference that would mislead nobody does not count.",
			},
			{
				ID: "Q-selection-aggregate-04", Topic: "personaUseCaseFit", Weight: 1, Field: "whenToUse",
				Ask:   "personaUseCaseFit: can the declared personas carry out their use cases with these tools and skills, and does whenToUse, read on its own, send an agent here for just those cases?" + paddingCosts + " Measure it over the About and the skills together.",
				One:   "A skill or whenToUse makes a claim that the listing contradicts, or passes a field to the wrong parameter. Or no use case is stated, the main one or most cannot be done, or whenToUse gives no situation or a wrong one.",
				Three: "The main use cases can be done with gaps, or the skills leave the agent to work out the calls, or the use cases are generic, or whenToUse mostly restates the description.",
				Five:  "The use cases are concrete, each can be done from start to end, the skills lead through the main ones, and whenToUse names the situations precisely enough to choose by.",
			},
			{ID: QuestionTier, Topic: "group-bound tier", Weight: .25, Deterministic: true},
			{ID: QuestionCascadeStop, Topic: "cascade stop", Weight: .25, Deterministic: true},
		},
	},
}
