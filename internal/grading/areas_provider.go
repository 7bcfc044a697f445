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

// providerRubrics have no questions, so flowvet reads their entries and writes none.
var providerRubrics = []Rubric{
	{Area: SingleTest, Side: ProviderSide, Tier: Autonomous, Unit: UnitTool, Folder: "<schema>/tools/<tool>"},
	{Area: ToolsAggregateSchema, Side: ProviderSide, Tier: Autonomous, Unit: UnitSchema, Folder: "<schema>"},
	{Area: ToolsAggregateNamespace, Side: ProviderSide, Tier: Autonomous, Unit: UnitWhole},
	{Area: NamespaceDescription, Side: ProviderSide, Tier: Autonomous, Unit: UnitWhole},
	{Area: NamespaceSkills, Side: ProviderSide, Tier: Autonomous, Unit: UnitSkill, Folder: "<schema>/skills/<skill>", NeedsPersona: true},
	{Area: AboutNamespace, Side: ProviderSide, Tier: Autonomous, Unit: UnitAbout, Folder: "<schema>/resources/about", NeedsPersona: true},
}
