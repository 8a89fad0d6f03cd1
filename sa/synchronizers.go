package sa

func (j *JVM) addSynchronizers(m *moment, threads []ThreadStack) {}
