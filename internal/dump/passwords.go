package dump

import "regexp"

const mask = "xxxxx"

var (
	// A password may have any character but a space, so it reaches to the last "@".
	userInURL = regexp.MustCompile(`(://[^\s/:]*:)(\S+)@(sha256:)?`)
	// A user with no password is a token.
	tokenInURL = regexp.MustCompile(`(https?://)[^\s/:@"']+@`)
	// portAndPath tells "host:5000/path@..." from a password.
	portAndPath      = regexp.MustCompile(`^\d+/`)
	secretParameters = regexp.MustCompile(`(?i)([?&;][\w-]*(?:password|passwd|pwd|token|secret|sig|signature|api_?key)=)[^\s&;"']+`)
)

// maskMessages masks passwords in every field called message. Operators put the addresses of their databases and
// proxies there, and reports and scenarios get attached to tickets.
func maskMessages(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if text, isText := field.(string); isText && key == "message" {
				value[key] = maskPasswords(text)
			}
			maskMessages(field)
		}
	case []any:
		for _, item := range value {
			maskMessages(item)
		}
	}
}

func maskPasswords(text string) string {
	text = userInURL.ReplaceAllStringFunc(text, func(url string) string {
		parts := userInURL.FindStringSubmatch(url)
		user, password, digest := parts[1], parts[2], parts[3]
		if digest == "" && !portAndPath.MatchString(password) {
			return user + mask + "@"
		}
		// The last "@" is an image's or a path's. A password may still come before it.
		return maskPasswords(user+password) + "@" + digest
	})
	return secretParameters.ReplaceAllString(tokenInURL.ReplaceAllString(text, "${1}"+mask+"@"), "${1}"+mask)
}
