package definition

// A selection in module form registers its skills under the same rules.
var (
	SkillNotModule = skillNotModule
	SkillNotFound  = skillNotFound
	TooManySkills  = tooManySkills
)
