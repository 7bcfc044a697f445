package grading

// The six provider-side Areas.
const (
	SingleTest              Area = "single-test"
	ToolsAggregateSchema    Area = "tools-aggregate-schema"
	ToolsAggregateNamespace Area = "tools-aggregate-namespace"
	NamespaceDescription    Area = "namespace-description"
	NamespaceSkills         Area = "namespace-skills"
	AboutNamespace          Area = "about-namespace"
)

// The provider-side questions that code answers, always or where there is nothing to judge.
const (
	QuestionDocsAnswer           = "Q-single-test-01"
	QuestionOutputFits           = "Q-single-test-02"
	QuestionKeyFitsHost          = "Q-single-test-03"
	QuestionResponseSize         = "Q-single-test-size" // in an entry only if a response was too large
	QuestionUniqueNames          = "Q-tools-aggregate-schema-01"
	QuestionCoverage             = "Q-tools-aggregate-schema-05"
	QuestionEnoughTools          = "Q-tools-aggregate-namespace-01"
	QuestionNamespaceAboutExists = "Q-about-namespace-01"
)

var schemaHints = HintGuide{
	Example: "tools.getTides.description",
	Targets: "a key of the schema's main, such as tags or tools.NAME.tests",
	Edits:   "the schema's `.mjs` file",
}

var namespaceHints = HintGuide{
	Example: "description",
	Targets: "tools (what the namespace offers), description (the schemas' names and descriptions), about, or skills.NAME",
	Edits:   "the schema, the About or the skill that the hint is about, in the namespace's folder",
}

// providerRubrics is in the order in which the Areas run.
var providerRubrics = []Rubric{
	{
		Area: SingleTest, Version: 2, Side: ProviderSide, Tier: Autonomous, Unit: UnitTool, Folder: "<schema>/tools/<tool>", Hints: schemaHints,
		Questions: []Question{
			{ID: QuestionDocsAnswer, Topic: "docs link answers", Weight: .34, Deterministic: true},
			{
				ID: QuestionOutputFits, Topic: "output fits the responses", Weight: .33, Field: "output",
				Ask:   "Do the responses contradict the tool's declared output? Look up each declared field in them: its name, its place, its type, and any unit or format that is stated. A field that is not declared, that only some records have, or that could lie past a cut is no contradiction.",
				One:   "Code written from the declaration would miss or misread the result: the type at the top is wrong; a field that a caller comes for is in no response, or has another name, place, type or unit there; or the responses are error messages and not data.",
				Three: "The fields that a caller comes for are as declared, but a minor one is absent or has another type, or a value is null where that is not declared.",
				Five:  "Nothing that is declared is contradicted, even if the declaration is short.",
			},
			{ID: QuestionKeyFitsHost, Topic: "key belongs to the host", Weight: .33, Deterministic: true},
			{
				ID: "Q-single-test-04", Topic: "claims hold", Weight: .34, Field: "description",
				Ask:   "Does the tool do what its description and its parameters claim? Look in the responses for each thing that it promises to return. Then hold each response against its own input and against the other tests' responses, to see whether the arguments take effect. A claim that these tests can neither confirm nor refute costs nothing.",
				One:   "It promises data that no response holds, though these tests should have shown it; or it ignores its arguments: inputs that ask for different things get the same data, even if an id is echoed or a timestamp differs, or the data is about something other than what was asked for.",
				Three: "It returns what it promises and follows its arguments, but a side remark is inexact, or it praises itself.",
				Five:  "Every word states a fact, and the responses contradict none.",
			},
			{
				ID: "Q-single-test-05", Topic: "informative description", Weight: .33, Field: "description",
				Ask:   "Does the tool's description tell an agent what it needs: what data comes back, and for what input? Read it with the parameters, as an agent does that has seen neither the responses nor the docs. Length earns nothing: one short sentence that names the data earns 4 or 5.",
				One:   "It says nothing: it is filler that would fit any tool, such as \"Gets the data\" or \"Calls the endpoint\", only repeats the tool's name, or is praise in place of facts. Or it gives the agent orders that are not about this call.",
				Three: "It names the data, but the agent must guess the meaning or the form of a required parameter, or it speaks as \"we\" or chats with the reader.",
				Five:  "In a neutral voice, it lets an agent tell when to call the tool, what to pass and what it will get.",
			},
			{
				ID: "Q-single-test-06", Topic: "one parameter style", Weight: .33, Field: "parameters",
				Ask:   "Are the tool's parameters named and typed in one style? Names that the API dictates count as a style, and a tool with no parameter has nothing to mix.",
				One:   "Styles are mixed for no reason, or a type contradicts the values that the parameter takes.",
				Three: "One name departs from the rest, or a closed set or a number is typed as any text.",
				Five:  "The names follow one style, and each type says which values are allowed.",
			},
			{
				ID: "Q-single-test-07", Topic: "realistic test values", Weight: .25, Field: "tests",
				Ask:   "Are the test values ones that a real caller would send?",
				One:   "They are placeholders such as \"test\" or \"foo\", or they ask for nothing that exists.",
				Three: "They are real, but so alike that the second shows nothing new.",
				Five:  "They are real, and cover different uses of the tool. A tool with no input needs only its one test.",
			},
			{
				ID: "Q-single-test-08", Topic: "clear name", Weight: .25,
				Ask:   "Does the tool's name say what it gives?",
				One:   "It is a path, a bare verb or an abbreviation that only the provider knows.",
				Three: "It names the subject, but could be taken for another tool of the schema.",
				Five:  "It names the action and the subject, and sets the tool apart from the others.",
			},
			{
				ID: "Q-single-test-09", Topic: "failures described", Weight: .25, Field: "description",
				Ask:   "Can a caller learn what happens when a call finds nothing or is refused?",
				One:   "Nothing is said, and a handler hides failures or passes them off as data.",
				Three: "Nothing is said, but failures reach the caller as they are, and the types rule out the obvious bad input.",
				Five:  "The description or the output says what an unknown id, an empty result or a limit looks like.",
			},
			{
				ID: "Q-single-test-10", Topic: "verb fits behaviour", Weight: .25,
				Ask:   "Does the verb in the name and the description match what the responses show the tool to do? A plain \"get\" fits any tool that reads.",
				One:   "It misleads: a \"get\" that changes something, a \"create\" that only reads, or a \"search\", \"filter\" or \"convert\" whose result does not depend on what it is given.",
				Three: "There is no verb, or it is loose but misleads nobody, such as a \"list\" that gives one item.",
				Five:  "It is true to whether the tool reads, searches or computes.",
			},
		},
	},
	{
		Area: ToolsAggregateSchema, Version: 2, Side: ProviderSide, Tier: Autonomous, Unit: UnitSchema, Folder: "<schema>", Hints: schemaHints,
		Questions: []Question{
			{ID: QuestionUniqueNames, Topic: "unique tool names", Weight: .25, Deterministic: true},
			{
				ID: "Q-tools-aggregate-schema-02", Topic: "one naming pattern", Weight: .25, Field: "tools",
				Ask:   "Do the tools' names follow one pattern?",
				One:   "No pattern can be made out, or cases and word orders are mixed.",
				Three: "Most do, but one departs, or one action goes by two verbs.",
				Five:  "From one name a caller can guess the others. A single tool has a name that more could follow.",
			},
			{
				ID: "Q-tools-aggregate-schema-03", Topic: "sensible tags", Weight: .25, Field: "tags",
				Ask:   "Would the tags lead someone who searches the catalog to this schema? A tag that is meant for tooling, such as one that sets a cache time, counts neither way.",
				One:   "There are none, or they name subjects that no tool covers.",
				Three: "They are true, but so broad that they fit most schemas, or the main subject is missing.",
				Five:  "A few tags name the subject, and the region or the kind of data where that matters.",
			},
			{
				ID: "Q-tools-aggregate-schema-04", Topic: "same keys throughout", Weight: .25, Field: "tools",
				Ask:   "Does one thing go by one key, and in one format, in all the tools? That includes the server key.",
				One:   "One key means different things, or what one tool returns cannot be passed to the tool that needs it.",
				Three: "One thing has two names or formats, and nothing says that they are the same.",
				Five:  "Keys and formats agree throughout, or a description explains where the API forces a difference.",
			},
			{
				ID: QuestionCoverage, Topic: "main endpoints covered", Weight: .5, Field: "tools",
				Ask:   "Held against the text of the provider's documentation, do the tools cover the main read endpoints of this schema's subject? If that text lists no endpoints, answer \"n/a\" with blocked-by-precondition, and do not judge from memory.",
				One:   "The endpoint that the subject is about is missing.",
				Three: "The main one is there, but a search, a list or a detail view that goes with it is missing.",
				Five:  "Each documented read endpoint of the subject has a tool, or the description says what was left out.",
			},
			{
				ID: "Q-tools-aggregate-schema-06", Topic: "one voice", Weight: .5, Field: "description",
				Ask:   "Do the descriptions of the schema and its tools read as one text?",
				One:   "They mix languages, or contradict each other.",
				Three: "They agree, but differ much in depth, in form or in the words for one thing.",
				Five:  "They share a language, a form and a vocabulary, and the schema's sums up its tools.",
			},
		},
	},
	{
		Area: ToolsAggregateNamespace, Version: 1, Side: ProviderSide, Tier: Autonomous, Unit: UnitWhole, Hints: namespaceHints,
		Questions: []Question{
			{ID: QuestionEnoughTools, Topic: "enough tools", Weight: .2, Deterministic: true},
			{
				ID: "Q-tools-aggregate-namespace-02", Topic: "main use cases", Weight: .2, Field: "tools",
				Ask:   "Can the main things that people want from this provider be done with the namespace's tools?",
				One:   "The provider's main use cannot be carried out.",
				Three: "It can, but a common task stops short, as when no tool finds the id that another needs.",
				Five:  "Each common task can be done from its first question to its answer.",
			},
			{
				ID: "Q-tools-aggregate-namespace-03", Topic: "no duplicates", Weight: .2, Field: "tools",
				Ask:   "Does each tool have a job of its own, across all the schemas?",
				One:   "Several tools give the same data for the same input.",
				Three: "Two overlap, and their descriptions do not say which to take.",
				Five:  "None overlap, or the descriptions say when to prefer which.",
			},
			{
				ID: "Q-tools-aggregate-namespace-04", Topic: "lookups and summaries", Weight: .2, Field: "tools",
				Ask:   "Can a caller get both an overview and a single item, as far as the provider's data has both?",
				One:   "There are only details that cannot be found, or only dumps that cannot be narrowed.",
				Three: "Both exist for some of the subjects.",
				Five:  "Each subject has a list, a search or a summary, and a way to one item.",
			},
			{
				ID: "Q-tools-aggregate-namespace-05", Topic: "gaps admitted", Weight: .2, Field: "description",
				Ask:   "Do the descriptions, or the About, admit what the tools do not cover?",
				One:   "They claim what no tool does.",
				Three: "They claim no more than is there, and name no gap.",
				Five:  "They name what is left out, or the tools plainly cover all that the provider has.",
			},
		},
	},
	{
		Area: NamespaceDescription, Version: 1, Side: ProviderSide, Tier: Autonomous, Unit: UnitWhole, Hints: namespaceHints,
		Questions: []Question{
			{
				ID: "Q-namespace-description-01", Topic: "brief identity", Weight: .25, Field: "description",
				Ask:   "Do the schemas' descriptions say in a sentence or two who the provider is and what data it has?",
				One:   "Neither can be told from them.",
				Three: "One of the two is missing, or is buried in a long text.",
				Five:  "Both stand at the start, briefly.",
			},
			{
				ID: "Q-namespace-description-02", Topic: "named after the provider", Weight: .25, Field: "namespace",
				Ask:   "Is the namespace named after the provider that its tools call?",
				One:   "It names another provider, or a subject that many could claim.",
				Three: "It names a product or a part of the provider, and the link takes a second look.",
				Five:  "It is the name by which the provider or its service is known.",
			},
			{
				ID: "Q-namespace-description-03", Topic: "boundaries", Weight: .25, Field: "description",
				Ask:   "Do the descriptions say where the data ends: its region, its period or its subject?",
				One:   "They suggest a reach that the tools do not have.",
				Three: "The subject is named, and the region or the period has to be guessed.",
				Five:  "A reader can tell which questions the namespace cannot answer.",
			},
			{
				ID: "Q-namespace-description-04", Topic: "no abbreviation", Weight: .25, Field: "description",
				Ask:   "Can the namespace's name and descriptions be read without knowing the provider's abbreviations?",
				One:   "The name is an abbreviation that is spelled out nowhere, and the descriptions add more.",
				Three: "One that an outsider would not know is left unexplained.",
				Five:  "There is none but those in common use, or each is spelled out once.",
			},
		},
	},
	{
		Area: NamespaceSkills, Version: 1, Side: ProviderSide, Tier: Autonomous, Unit: UnitSkill, Folder: "<schema>/skills/<skill>", NeedsPersona: true, Hints: namespaceHints,
		Questions: []Question{
			{
				ID: "Q-namespace-skills-01", Topic: "on theme", Weight: .34,
				Ask:   "Is the skill about what this namespace's tools can do?",
				One:   "It is about something else, or relies on tools that do not exist.",
				Three: "It is on the subject, but so general that it would fit another provider.",
				Five:  "It names this namespace's tools, each with its purpose, and their limits.",
			},
			{
				ID: "Q-namespace-skills-02", Topic: "persona workflow", Weight: .33,
				Ask:   "Does it describe work that this persona really does?",
				One:   "It lists tools and no task.",
				Three: "The task is plausible, but has no starting question or no result.",
				Five:  "It leads from the persona's question to an answer that can be acted on.",
			},
			{
				ID: "Q-namespace-skills-03", Topic: "sound tool order", Weight: .33,
				Ask:   "Can its steps be carried out in the order given?",
				One:   "A step needs a value that neither the user nor an earlier step supplies.",
				Three: "They can, but the reader must work out which result feeds which parameter.",
				Five:  "Each step says where its input comes from, and none is wasted.",
			},
			{
				ID: "Q-namespace-skills-04", Topic: "no marketing", Weight: .34,
				Ask:   "Is it factual, and open about limits?",
				One:   "It praises or promises, and admits no limit.",
				Three: "It is factual, but its limits are missing or vague.",
				Five:  "It states facts only, and lists what the tools cannot do.",
			},
			{
				ID: "Q-namespace-skills-05", Topic: "refers to the About", Weight: .33,
				Ask:   "Does it refer the reader to the namespace's About?",
				One:   "It does not, or the About that it refers to does not exist.",
				Three: "It mentions the About without saying what is there, or repeats much of it.",
				Five:  "It refers to the About, and says what to look up there.",
			},
			{
				ID: "Q-namespace-skills-06", Topic: "stays in its namespace", Weight: .33,
				Ask:   "Does it need only this namespace?",
				One:   "A step calls a tool of another namespace.",
				Three: "It takes data from elsewhere for granted, without saying so.",
				Five:  "Every step uses this namespace's tools and the user's input.",
			},
		},
	},
	{
		Area: AboutNamespace, Version: 1, Side: ProviderSide, Tier: Autonomous, Unit: UnitAbout, Folder: "<schema>/resources/about", NeedsPersona: true, Hints: namespaceHints,
		Questions: []Question{
			{ID: QuestionNamespaceAboutExists, Topic: "About exists", Weight: .34, Deterministic: true},
			{
				ID: "Q-about-namespace-02", Topic: "names the persona", Weight: .33,
				Ask:   "Does the About say whom the namespace is for?",
				One:   "It names nobody.",
				Three: "It names a broad group, such as developers, and not what they need.",
				Five:  "It names a persona or a lens, and that reader's need.",
			},
			{
				ID: "Q-about-namespace-03", Topic: "states its value", Weight: .33,
				Ask:   "Does it say what the namespace can do, and what it cannot?",
				One:   "It says neither, or claims what no tool does.",
				Three: "It lists the tools, without their limits or their conventions.",
				Five:  "It gives each tool's purpose, the conventions that they share, and what not to expect.",
			},
			{
				ID: "Q-about-namespace-04", Topic: "relevant examples", Weight: .25,
				Ask:   "Do its examples show the persona's work with these tools?",
				One:   "There are none, or they cannot be carried out with these tools.",
				Three: "They are calls with no situation around them.",
				Five:  "Each has a situation, the tools to call, and what the answer is good for.",
			},
			{
				ID: "Q-about-namespace-05", Topic: "no marketing", Weight: .25,
				Ask:   "Is it factual, and free of advertising?",
				One:   "Praise and promises stand in place of facts.",
				Three: "It is mostly factual, with claims that cannot be checked.",
				Five:  "Every claim can be checked against the tools or a source that it names.",
			},
			{
				ID: "Q-about-namespace-06", Topic: "terms or pricing link", Weight: .25,
				Ask:   "Does it lead to the provider's terms or prices?",
				One:   "It says nothing of either.",
				Three: "It mentions them without a link.",
				Five:  "It links to them, and says what is free and what needs a key.",
			},
			{
				ID: "Q-about-namespace-07", Topic: "serves a decision-maker", Weight: .25,
				Ask:   "Could someone who reads no code decide from it whether to use the namespace?",
				One:   "It can be understood only with the schemas beside it.",
				Three: "The purpose is clear, but not the source of the data or how current it is.",
				Five:  "Purpose, source, freshness and limits stand in plain words.",
			},
		},
	},
}
