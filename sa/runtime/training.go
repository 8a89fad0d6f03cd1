package runtime

import "example.com/jvmsa/sa/types"

// A TrainingBacklog counts the compilations of a training run.
type TrainingBacklog struct {
	Recorded int `json:"recorded"`
	// Waiting are those that need a class which is not initialised yet.
	Waiting int `json:"waiting"`
}

// Backlog returns nil for a VM that does not export it, as HotSpot does not.
func (t TrainingReplayThread) Backlog() (*TrainingBacklog, error) {
	if !t.vm.db.Has("TrainingData::_waiting_compilations") {
		return nil, nil
	}
	counts, err := types.Globals[struct {
		Recorded int `vm:"TrainingData::_recorded_compilations"`
		Waiting  int `vm:"TrainingData::_waiting_compilations"`
	}](t.vm.db)
	return &TrainingBacklog{counts.Recorded, counts.Waiting}, err
}
