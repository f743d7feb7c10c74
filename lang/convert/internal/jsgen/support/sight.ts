// What a person sees of a page, as against what has a box and what the document holds.

/** Runs in the page, and so needs nothing outside itself. */
export function pageSight() {
  type Span = [number, number];
  const FAINTEST = 0.01;
  const styleOf = (el: Element) => getComputedStyle(el);
  const parentOf = (el: Element): Element | null => el.assignedSlot ?? el.parentElement ?? (el.parentNode as ShadowRoot)?.host ?? null;
  const isOnTop = (el: Element) => el.matches(':modal, :popover-open');
  const hasArea = ({ width, height }: DOMRect) => width > 0 && height > 0;
  const hasPlace = (el: Element) => el.checkVisibility({ visibilityProperty: true });
  const listAround = (el: Element) => (el.matches('option, optgroup') ? el.closest('select') : null);

  function childrenOf(el: Element): Node[] {
    const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
    return assigned.length ? assigned : Array.from((el.shadowRoot ?? el).childNodes);
  }

  function ownOpacity({ display, opacity, filter }: CSSStyleDeclaration): number {
    return display === 'contents' ? 1 : Number(opacity) * Number(/opacity\((.*?)\)/.exec(filter)?.[1] ?? 1);
  }

  function isFaint(el: Element): boolean {
    let opacity = 1;
    for (let at: Element | null = el; at; at = isOnTop(at) ? null : parentOf(at)) opacity *= ownOpacity(styleOf(at));
    return opacity < FAINTEST;
  }

  /** Whether `clip`, `clip-path` or a size of one pixel leaves nothing of an element. */
  function clipsItself(el: Element): boolean {
    const [{ position, overflow, clip, clipPath }, { width, height }] = [styleOf(el), el.getBoundingClientRect()];
    const [top, right, bottom, left] = /^rect\((.*)\)$/.exec(clip)?.[1].split(',').map(parseFloat) ?? [];
    const isSpeck = width <= 1 && height <= 1 && overflow !== 'visible';
    if (/absolute|fixed/.test(position) && (isSpeck || bottom <= (top || 0) || right <= (left || 0))) return true;
    const [, shape, inside = ''] = /^(\w+)\(([^()]*)\)/.exec(clipPath) ?? [];
    const lengths = inside.split(/(?:^| )(?:round|at) /)[0].match(/-?[\d.]+(?:px|%)/g) ?? [];
    const pixels = (length = '', whole = 0) => parseFloat(length) * (length.endsWith('%') ? whole / 100 : 1);
    if (shape === 'circle' || shape === 'ellipse') return lengths.some((radius) => parseFloat(radius) === 0);
    if (shape === 'polygon') return [0, 1].some((axis) => new Set(lengths.filter((_, i) => i % 2 === axis).map(parseFloat)).size === 1);
    const [north, east = north, south = north, west = east] = shape === 'inset' ? lengths : [];
    return pixels(north, height) + pixels(south, height) >= height || pixels(east, width) + pixels(west, width) >= width;
  }

  /** What a container leaves of a span. One that can be scrolled to counts as filling it. */
  function cut([from, to]: Span, [start, end]: Span, overflow: string, scrolled: number): Span {
    if (overflow === 'visible') return [from, to];
    if (overflow === 'hidden' || overflow === 'clip') return [Math.max(from, start), Math.min(to, end)];
    return to > from && to > start - scrolled ? [start, end] : [0, 0];
  }

  function contains(style: CSSStyleDeclaration, position: string): boolean {
    if (/^(inline|contents)$/.test(style.display)) return false;
    const isTransformed = [style.transform, style.translate, style.scale, style.filter].some((effect) => effect !== 'none');
    return isTransformed || (position !== 'fixed' && (position !== 'absolute' || style.position !== 'static'));
  }

  function isUnclipped(el: Element, box: DOMRect): boolean {
    const root = document.documentElement;
    const scroller = styleOf(root).overflow === 'visible' ? (document.body ?? root) : root;
    const isReversed = (style: CSSStyleDeclaration) => style.direction === 'rtl' || style.flexDirection.endsWith('reverse');
    let [across, down]: Span[] = [[box.left, box.right], [box.top, box.bottom]];
    let position = 'static';
    for (let at: Element | null = el; at; at = isOnTop(at) ? null : parentOf(at)) {
      const [style, port] = [styleOf(at), at.getBoundingClientRect()];
      if (clipsItself(at)) return false;
      if (at !== el && !contains(style, position)) continue;
      position = style.position;
      if (at === el || at === scroller) continue;
      across = cut(across, [port.left, port.right], style.overflowX, isReversed(style) ? Infinity : at.scrollLeft);
      down = cut(down, [port.top, port.bottom], style.overflowY, isReversed(style) ? Infinity : at.scrollTop);
    }
    const [isFixed, page] = [position === 'fixed', styleOf(scroller)];
    const sideways = isFixed ? 'clip' : page.overflowX.replace('visible', 'auto');
    across = cut(across, [0, innerWidth], sideways, isReversed(page) ? Infinity : scrollX);
    down = cut(down, [0, innerHeight], isFixed ? 'clip' : 'auto', scrollY);
    return across[1] > across[0] && down[1] > down[0];
  }

  /** What has no area of its own is seen through its content. */
  function isDrawn(el: Element): boolean {
    const [style, box] = [styleOf(el), el.getBoundingClientRect()];
    if ((!hasPlace(el) && style.display !== 'contents') || isFaint(el)) return false;
    if (hasArea(box)) return isUnclipped(el, box);
    const showsText = (node: Node) => {
      const range = new Range();
      range.selectNode(node);
      const isText = node instanceof Text && node.data.trim() !== '' && style.visibility === 'visible';
      return isText && style.overflow === 'visible' && isUnclipped(el, range.getBoundingClientRect());
    };
    return childrenOf(el).some((child) => (child instanceof Element ? isDrawn(child) : showsText(child)));
  }

  /** Whether el is a transparent control over something that the page draws in its place. */
  function hasTwin(el: Element): boolean {
    if (!el.matches('input, select, textarea') || !hasPlace(el)) return false;
    const labels = el.matches('[type=checkbox], [type=radio], [type=file], [type=color]') ? (el as HTMLInputElement).labels : null;
    if (Array.from(labels ?? []).some(isDrawn)) return true;
    const [box, parent] = [el.getBoundingClientRect(), parentOf(el)];
    const paints = (other: Element) => !styleOf(other).backgroundColor.endsWith(', 0)') || styleOf(other).borderWidth !== '0px';
    const isTwin = (other: Node) => {
      if (!(other instanceof Element) || other === el || (other.contains(el) && !paints(other))) return false;
      const { left, right, top, bottom, width, height } = other.getBoundingClientRect();
      const fits = other.matches('label') || (width <= 2 * box.width + 48 && height <= 2 * box.height + 48);
      return fits && left < box.right && right > box.left && top < box.bottom && bottom > box.top && isDrawn(other);
    };
    const around = [parent, parent && parentOf(parent)].flatMap((at) => (at ? childrenOf(at) : []));
    return parent !== null && isDrawn(parent) && isUnclipped(el, box) && around.some(isTwin);
  }

  function canBeSeen(el: Element): boolean {
    return isDrawn(el) || hasTwin(el);
  }

  /** As canBeSeen, after scrolling to what is transparent and out of view, since many pages fade content in as it is reached. */
  function isSeenWhenReached(el: Element): boolean {
    const { top, bottom } = el.getBoundingClientRect();
    if (hasPlace(el) && isFaint(el) && (top >= innerHeight || bottom <= 0)) el.scrollIntoView({ block: 'center', behavior: 'instant' });
    return canBeSeen(el);
  }

  function gather(el: Element): string {
    const style = styleOf(el);
    const isLegible = style.visibility === 'visible' && style.fontSize !== '0px';
    if (el instanceof HTMLInputElement) return isLegible && /^(submit|button|reset)$/.test(el.type) ? el.value : '';
    if (el instanceof HTMLOptionElement) return isLegible ? el.label : '';
    if (style.contentVisibility === 'hidden' || el.matches('textarea, iframe, canvas, video, audio, progress, meter')) return '';
    const ownText = (node: Node) => (node instanceof Text && isLegible && !el.matches('details:not([open])') ? node.data : '');
    return childrenOf(el).map((child) => (child instanceof Element ? partOf(child) : ownText(child))).join('');
  }

  /** What an element adds to the text of its parent. Blocks stand apart. */
  function partOf(el: Element): string {
    const style = styleOf(el);
    if (style.display === 'contents') return gather(el);
    if (style.display === 'none' || !(listAround(el) || el.checkVisibility())) return '';
    const isFolded = style.overflow !== 'visible' && style.display !== 'inline' && !hasArea(el.getBoundingClientRect());
    const isAnimated = el.getAnimations().some(({ playState }) => playState === 'running');
    const isHidden = !listAround(el) && !isAnimated && (ownOpacity(style) < FAINTEST || isFolded || clipsItself(el));
    const text = isHidden ? '' : gather(el);
    return /^(inline|ruby|math)/.test(style.display) && !el.matches('br') ? text : ` ${text} `;
  }

  /** The text that an element shows, or null if it is not rendered. Having no area, an empty one counts only if it stands alone. */
  function shownText(el: Element, alone: boolean): string | null {
    const showsNoText = '[type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio], [type=hidden]';
    if (el.matches(`textarea, input:not(${showsNoText})`)) throw new Error('a field has no text; read its value');
    const drawn = listAround(el) ?? el;
    if (!hasPlace(drawn) && styleOf(el).display !== 'contents') return null;
    const text = gather(el).replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();
    return (alone && !text) || hasArea(drawn.getBoundingClientRect()) || isDrawn(el) ? text : null;
  }

  return { canBeSeen, isSeenWhenReached, shownText };
}

/** The roles that take their name from their content, and so are not missed by a text in place of a name. */
export const NAMED_BY_CONTENT = `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option
  radio row rowheader switch tab tooltip treeitem`.split(/\s+/);

/** A message is read by its text, whatever else names it. */
export const MESSAGE_ROLES = ['alert', 'status', 'log', 'listitem'];
