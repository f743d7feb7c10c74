package css

import (
	"slices"
	"strings"
	"sync"
)

// htmlElements includes the obsolete ones, which browsers still know.
const htmlElements = `a abbr acronym address applet area article aside audio b base basefont bdi bdo bgsound big blink blockquote
	body br button canvas caption center cite code col colgroup data datalist dd del details dfn dialog dir div dl dt em embed
	fencedframe fieldset figcaption figure font footer form frame frameset geolocation h1 h2 h3 h4 h5 h6 head header hgroup hr html
	i iframe img input ins isindex kbd keygen label legend li link listing main map mark marquee menu menuitem meta meter multicol
	nav nextid nobr noembed noframes noscript object ol optgroup option output p param picture plaintext pre progress q rb rp rt rtc
	ruby s samp script search section select selectedcontent slot small source spacer span strike strong style sub summary sup table
	tbody td template textarea tfoot th thead time title tr track tt u ul var video wbr xmp`

const svgElements = `animate animatemotion animatetransform circle clippath defs desc discard ellipse feblend fecolormatrix
	fecomponenttransfer fecomposite feconvolvematrix fediffuselighting fedisplacementmap fedistantlight fedropshadow feflood fefunca
	fefuncb fefuncg fefuncr fegaussianblur feimage femerge femergenode femorphology feoffset fepointlight fespecularlighting
	fespotlight fetile feturbulence filter foreignobject g image line lineargradient marker mask metadata mpath path pattern polygon
	polyline radialgradient rect set stop svg switch symbol text textpath tspan use view`

const mathElements = `annotation maction maligngroup malignmark math menclose merror mfenced mfrac mglyph mi mlabeledtr mlongdiv
	mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mscarries mscarry msgroup msline mspace msqrt msrow mstack
	mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics`

// Elements lists the elements of HTML, SVG and MathML, in lower case.
var Elements = sync.OnceValue(func() []string { return strings.Fields(htmlElements + " " + svgElements + " " + mathElements) })

// UnknownElement returns the first element name of a valid selector that is not among Elements and
// has no dash, as a custom element's has. It returns "" if there is none.
func UnknownElement(selector string) string {
	p := &parser{text: selector}
	p.list(false)
	if !p.done() || p.problem != nil {
		return ""
	}
	for _, written := range p.elements {
		name := (&parser{text: written}).name()
		if name != "" && !strings.ContainsAny(written, "-|") && !slices.Contains(Elements(), name) {
			return written
		}
	}
	return ""
}
