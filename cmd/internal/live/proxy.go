package live

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"
)

const useProxyVariable = "NODE_USE_ENV_PROXY"

// proxyVariables are those that Node reads.
var proxyVariables = []string{"https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY"}

// proxySettings makes Node heed HTTPS_PROXY, as other programs do, except for this machine. The caveat
// is set if this Node cannot. No message quotes a proxy's address, which may hold a password.
func (n *node) proxySettings() (settings []string, caveat string, err error) {
	direct := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
	if chosen, set := os.LookupEnv(useProxyVariable); set && chosen != "1" || direct == "*" {
		return noProxy(), "", nil
	}
	settings = []string{useProxyVariable + "=1", "no_proxy=" + strings.TrimPrefix(direct+",localhost,127.0.0.1,[::1]", ",")}
	for _, name := range proxyVariables {
		address := os.Getenv(name)
		if address == "" {
			continue
		}
		if !heedsProxy(n.version) {
			return settings, fmt.Sprintf("Node %s ignores %s; to use the proxy, install Node 22.21, or 24 or later", n.version, name), nil
		}
		if !strings.Contains(address, "://") { // curl takes this for HTTP, and Node crashes on it
			address = "http://" + address
		}
		if proxy, err := url.Parse(address); err != nil || proxy.Host == "" || proxy.Scheme != "http" && proxy.Scheme != "https" {
			return nil, "", fmt.Errorf("%s is not the address of an HTTP proxy, such as http://host:3128; correct it, or set %s=0 to use none", name, useProxyVariable)
		}
		settings = append(settings, name+"="+address)
	}
	return settings, "", nil
}

func noProxy() []string { return []string{useProxyVariable + "=0"} }

// heedsProxy knows that NODE_USE_ENV_PROXY came with 22.21 and 24.0.
func heedsProxy(version string) bool {
	major, minor := parseVersion(version)
	return major >= 24 || major == 22 && minor >= 21
}
