package evaluator

import (
	"encoding/json"
	"sync"
)

// Usage is the tokens that an evaluator says it has used, also on replies that were refused.
type Usage struct{ Input, Output int64 }

// TakeUsage returns what an evaluator has used since the last call. It is zero for one that does not say.
func TakeUsage(evaluator Evaluator) Usage {
	if metered, ok := evaluator.(interface{ takeUsage() Usage }); ok {
		return metered.takeUsage()
	}
	return Usage{}
}

// meter adds up the usage of parallel calls.
type meter struct {
	mutex sync.Mutex
	usage Usage
}

func (m *meter) count(input, output tokenCount) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.usage.Input += int64(input)
	m.usage.Output += int64(output)
}

func (m *meter) takeUsage() Usage {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	usage := m.usage
	m.usage = Usage{}
	return usage
}

// tokenCount is 0 where a server sends no plausible number, which is no reason to lose its answer.
type tokenCount int64

func (t *tokenCount) UnmarshalJSON(data []byte) error {
	const implausible = 1e12
	var number float64
	if json.Unmarshal(data, &number) == nil && number > 0 && number < implausible {
		*t = tokenCount(number)
	}
	return nil
}
