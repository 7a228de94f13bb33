package simulation

func (s *simulation) checkLineage() {}
