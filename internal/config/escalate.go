package config

import (
	"slices"

	"goal-lsp/internal/outside"
)

// EscalateTo chooses by one name, which is a coding agent's or else a model's. An empty name changes nothing.
func (l *Layer) EscalateTo(name string) {
	if slices.Contains(outside.Names(), name) {
		l.EscalateAgent = Agent{Name: name}
	} else if name != "" {
		l.Escalate.Model = name
	}
}

// resolveEscalation lets the strongest source that names a model or an agent decide. A model inherits as a role does.
func resolveEscalation(weakestFirst []Layer, generator Endpoint) (Model, Agent) {
	var endpoint Endpoint
	var chosen Agent
	for _, layer := range weakestFirst {
		if layer.EscalateAgent.IsSet() || layer.Escalate.namesModel() {
			chosen = layer.EscalateAgent
		}
		endpoint = endpoint.overlay(layer.Escalate)
	}
	if chosen.IsSet() || !endpoint.namesModel() {
		return Model{}, chosen
	}
	if endpoint.BaseURL != "" {
		generator.Model = "" // Another server would hardly have a stronger model of that name.
	}
	return endpoint.inherit(generator).withKey(), chosen
}

func (e Endpoint) namesModel() bool { return e.Model != "" || e.BaseURL != "" }

// Escalated returns the settings in which what takes over from the generator plays every role, if anything does.
func (s Settings) Escalated() (escalated Settings, isSet bool) {
	isSet = s.EscalateAgent.IsSet() || s.Escalate.namesModel()
	s.Generator, s.Reviewer, s.Judge, s.Agent = s.Escalate, s.Escalate, s.Escalate, s.EscalateAgent
	s.Escalate, s.EscalateAgent = Model{}, Agent{}
	return s, isSet
}
